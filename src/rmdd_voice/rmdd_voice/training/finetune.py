"""Fine-tunes the encoder to hear through noise, microphones and voices, and exports it as ONNX.

It learns to give, for a degraded window, what the pretrained encoder gives for the clean one.
Emotion labels play no part: with a few dozen speakers they teach it the speakers.
"""

import logging
import os
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import trange

from rmdd_voice.emotions import WINDOW_SAMPLES, Samples
from rmdd_voice.training.augment import Augmenter
from rmdd_voice.training.head import logistic
from rmdd_voice.training.network import TOKENS, Encoder, pool

_BATCH = 13
_KEPT_TOKENS = 70  # a random part of each window is cheaper, and harder to memorise
_LEARNING_RATE = 1.5e-4


def fine_tune(
    clips: Sequence[Samples], noises: Sequence[Samples], pretrained: str, steps: int, seed: int
) -> Encoder:
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    augment = Augmenter(noises, rng)
    encoder = Encoder(pretrained).eval()
    teacher = deepcopy(encoder).requires_grad_(False)
    optimiser = torch.optim.AdamW(encoder.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, _LEARNING_RATE, steps, pct_start=0.15, cycle_momentum=False
    )
    for _ in (progress := trange(steps, desc="fine-tuning", disable=None)):
        clean = [augment.window(clips[index]) for index in rng.integers(len(clips), size=_BATCH)]
        kept = torch.rand(_BATCH, TOKENS).argsort()[:, :_KEPT_TOKENS].sort().values
        targets, _ = teacher.listen(_batch(clean), kept)
        states, _ = encoder.listen(_batch([*map(augment.degraded, clean)]), kept)
        loss = torch.stack([*map(_distance, states, targets)]).sum()
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(encoder.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        progress.set_postfix(loss=loss.item(), refresh=False)
    fit_speech_gate(encoder, clips, noises, steps // 4, rng)
    return encoder


@torch.no_grad()
def fit_speech_gate(
    encoder: Encoder,
    clips: Sequence[Samples],
    noises: Sequence[Samples],
    batches: int,
    rng: np.random.Generator,
) -> None:
    """Tells noise and music from speech, even where that fills only a corner of the window."""
    augment, embeddings = Augmenter(noises, rng), []
    for _ in trange(batches, desc="speech gate", disable=None):
        spoken = [augment.window(clips[index], 1.5) for index in rng.integers(len(clips), size=8)]
        spoken[2:] = map(augment.degraded, spoken[2:])
        windows = _batch([*spoken, *(augment.no_speech() for _ in spoken)])
        embeddings.append(pool(*encoder.listen(windows, torch.arange(TOKENS)[None])))
    is_speech = np.tile(np.repeat([1, 0], 8), batches)
    weights, bias = logistic(torch.cat(embeddings).numpy(), is_speech, 0.003)
    encoder.speech.weight[:] = torch.tensor(weights[1] - weights[0])
    encoder.speech.bias[:] = bias[1] - bias[0]


def _batch(windows: Sequence[Samples]) -> Tensor:
    return torch.from_numpy(np.stack(windows)).float()


def _distance(state: Tensor, target: Tensor) -> Tensor:
    """The mean squared error, with each channel in units of its own deviation."""
    return ((state - target).square().mean((0, 1)) / target.var((0, 1))).mean()


def export(encoder: Encoder, path: Path) -> None:
    """The encoder as ONNX, with its large matrices in 8 bits."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from onnxruntime.quantization import quantize_dynamic

    logging.disable(logging.WARNING)  # both tools give advice that does not apply
    program = torch.onnx.export(
        encoder,
        (torch.zeros(1, WINDOW_SAMPLES),),
        input_names=["samples"],
        output_names=["embedding", "speech_logit"],
        verbose=False,
    )
    model = program.model_proto
    for node in model.graph.node:
        del node.metadata_props[:]  # stack traces, with this computer's paths
    large = {tensor.name for tensor in model.graph.initializer if min(tensor.dims, default=0) > 255}
    layers = [n.name for n in model.graph.node if n.op_type == "MatMul" and n.input[1] in large]
    if layers:
        # The narrower range keeps x86 processors without VNNI from saturating.
        quantize_dynamic(model, path, nodes_to_quantize=layers, per_channel=True, reduce_range=True)
    else:  # given no names, the tool would quantise everything, the spectrogram too
        path.write_bytes(model.SerializeToString())
    logging.disable(logging.NOTSET)
