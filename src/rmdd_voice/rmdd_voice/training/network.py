"""The lower layers of Whisper's encoder, pooled into one vector for a window of sound."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import WhisperModel
from transformers.audio_utils import mel_filter_bank

from rmdd_common.errors import InputError
from rmdd_voice.emotions import SAMPLE_RATE_HZ, WINDOW_SAMPLES

_FFT, _HOP = 400, 160
TOKENS = WINDOW_SAMPLES // _HOP // 2
_LAYERS = 3  # higher layers hear the words, and transfer worse to new speakers and languages
_MEAN_POWER = 0.05  # of speech at -23 dBFS
_RUMBLE_BANDS = 4  # below 170 Hz


class LogMel(nn.Module):
    """Whisper's spectrogram, at one loudness: the microphone's gain is no emotion."""

    def __init__(self, bands: int) -> None:
        super().__init__()
        waves = torch.fft.rfft(torch.diag(torch.hann_window(_FFT)), dim=0)
        self.register_buffer("waves", torch.cat([waves.real, waves.imag])[:, None])
        bank = mel_filter_bank(
            len(waves), bands, 0, SAMPLE_RATE_HZ / 2, SAMPLE_RATE_HZ, "slaney", "slaney"
        )
        self.register_buffer("bank", torch.tensor(bank.T).float())

    def forward(self, samples: Tensor) -> Tensor:
        parts = functional.conv1d(samples[:, None], self.waves, stride=_HOP, padding=_FFT // 2 - 1)
        real, imaginary = (parts * parts).chunk(2, dim=1)
        power = self.bank @ (real + imaginary)
        level = power[:, _RUMBLE_BANDS:].mean((1, 2), keepdim=True).clamp(min=1e-12)
        return (power * (_MEAN_POWER / level)).clamp(min=1e-7).log10() / 4 + 1


class Convolution(nn.Module):
    """One of Whisper's convolutions and its GELU, as a matrix product: that is fast in 8 bits."""

    def __init__(self, convolution: nn.Conv1d) -> None:
        super().__init__()
        (self.taps,), (self.stride,) = convolution.kernel_size, convolution.stride
        self.weight = nn.Parameter(convolution.weight.detach().permute(2, 1, 0).flatten(0, 1))
        self.bias = convolution.bias

    def forward(self, frames: Tensor) -> Tensor:
        padded = functional.pad(frames, (0, 0, self.taps // 2, self.taps // 2))
        shifts = [padded[:, tap : tap + frames.shape[1] : self.stride] for tap in range(self.taps)]
        return functional.gelu(torch.cat(shifts, dim=2) @ self.weight + self.bias)


class Encoder(nn.Module):
    """Samples in; the embedding, and the logit of their holding speech, out."""

    def __init__(self, pretrained: str) -> None:
        super().__init__()
        try:
            whisper = WhisperModel.from_pretrained(pretrained, attn_implementation="eager").encoder
        except OSError:
            raise InputError(
                f"{pretrained}: no Whisper model could be loaded; "
                "name a folder, or a model on Hugging Face"
            ) from None
        width = whisper.config.d_model
        self.log_mel = LogMel(whisper.config.num_mel_bins)
        self.stem = nn.Sequential(Convolution(whisper.conv1), Convolution(whisper.conv2))
        self.register_buffer("positions", whisper.embed_positions.weight[:TOKENS].detach().clone())
        self.layers = whisper.layers[:_LAYERS]
        self.speech = nn.Linear(4 * width + _LAYERS * whisper.config.encoder_ffn_dim, 1)

    def forward(self, samples: Tensor) -> tuple[Tensor, Tensor]:
        embedding = pool(*self.listen(samples))
        return embedding, self.speech(embedding)[:, 0]

    def listen(
        self, samples: Tensor, kept: Tensor | None = None
    ) -> tuple[list[Tensor], list[Tensor]]:
        """Each layer's output and hidden units, at every token or, in training, those `kept`."""
        spectrogram = self.log_mel(samples)
        fast = kept is not None and torch.cpu._is_avx512_bf16_supported()
        with torch.autocast("cpu", enabled=fast):
            tokens = self.stem(spectrogram.transpose(1, 2)) + self.positions
            if kept is not None:
                tokens = tokens.take_along_dim(kept[..., None], dim=1)
            states, units = [], []
            for layer in self.layers:
                tokens = tokens + layer.self_attn(layer.self_attn_layer_norm(tokens))[0]
                units.append(functional.gelu(layer.fc1(layer.final_layer_norm(tokens))))
                tokens = tokens + layer.fc2(units[-1])
                states.append(functional.layer_norm(tokens, tokens.shape[-1:]))
        return states, units


def pool(states: list[Tensor], units: list[Tensor]) -> Tensor:
    """The mean and deviation over time of the last two layers, and how much each unit fired."""
    both = torch.cat(states[-2:], dim=2)
    mean = _over_time(both)
    deviation = _over_time((both - mean).square()).sqrt()
    firing = [_over_time(unit.relu()).sqrt() for unit in units]
    return torch.cat([mean, deviation, *firing], dim=2)[:, 0]


def _over_time(values: Tensor) -> Tensor:
    """The mean, as a matrix product: ONNX Runtime's ReduceMean is slow across this axis."""
    return torch.full((1, 1, values.shape[1]), 1 / values.shape[1]) @ values.float()
