"""The lower layers of Whisper's encoder, pooled into one vector for a window of sound."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import WhisperModel
from transformers.audio_utils import mel_filter_bank

from rmdd_voice.emotions import SAMPLE_RATE_HZ, WINDOW_SAMPLES

_FFT, _HOP = 400, 160
_TOKENS = WINDOW_SAMPLES // _HOP // 2
_LAYERS = 3  # higher layers hear the words, and transfer worse to new speakers and languages
_KEPT_TOKENS = 64  # training sees a random part of each window: cheaper, and harder to memorise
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


class Encoder(nn.Module):
    """Samples in; the embedding, and the logit of their holding speech, out."""

    def __init__(self, pretrained: str) -> None:
        super().__init__()
        whisper = WhisperModel.from_pretrained(pretrained, attn_implementation="eager").encoder
        width = whisper.config.d_model
        self.log_mel = LogMel(whisper.config.num_mel_bins)
        self.stem = nn.Sequential(whisper.conv1, nn.GELU(), whisper.conv2, nn.GELU())
        self.register_buffer("positions", whisper.embed_positions.weight[:_TOKENS].detach().clone())
        self.layers = whisper.layers[:_LAYERS]
        self.attention = nn.Linear(width, 1)
        nn.init.zeros_(self.attention.weight)
        self.width = 4 * width
        self.standardise = nn.BatchNorm1d(self.width, affine=False)
        self.speech = nn.Linear(self.width, 1)
        nn.init.zeros_(self.speech.weight)

    def forward(self, samples: Tensor) -> tuple[Tensor, Tensor]:
        spectrogram = self.log_mel(samples)
        with torch.autocast("cpu", enabled=self.training and torch.cpu._is_avx512_bf16_supported()):
            tokens = self.stem(spectrogram).transpose(1, 2) + self.positions
            if self.training:
                kept = torch.rand(tokens.shape[:2]).argsort()[:, :_KEPT_TOKENS]
                tokens = tokens.take_along_dim(kept[..., None], dim=1)
            states = []
            for layer in self.layers:
                tokens = layer(tokens, None)
                states.append(tokens)
        lower, upper = (functional.layer_norm(s, s.shape[-1:]) for s in states[-2:])
        weights = self.attention(upper).softmax(dim=1).transpose(1, 2)
        both = torch.cat([lower, upper], dim=2)
        mean = weights @ both
        deviation = (weights @ (both * both) - mean * mean).clamp(min=1e-5).sqrt()
        embedding = self.standardise(torch.cat([mean, deviation], dim=2)[:, 0])
        return embedding, self.speech(embedding)[:, 0]
