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
from torch.nn import functional
from tqdm import trange

from rmdd_voice.emotions import WINDOW_SAMPLES, Samples
from rmdd_voice.training.augment import Augmenter
from rmdd_voice.training.network import TOKENS, Encoder, pool

_SPEECH, _NO_SPEECH = 13, 3  # windows in a batch
_KEPT_TOKENS = 70  # a random part of each window is cheaper, and harder to memorise
_ENCODER_RATE, _GATE_RATE = 1.5e-4, 2e-4


def fine_tune(
    clips: Sequence[Samples], noises: Sequence[Samples], pretrained: str, steps: int, seed: int
) -> Encoder:
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    augment = Augmenter(noises, rng)
    encoder = Encoder(pretrained).train()
    teacher = deepcopy(encoder).eval().requires_grad_(False)
    body = [*encoder.stem.parameters(), *encoder.layers.parameters()]
    groups = [{"params": body}, {"params": encoder.speech.parameters()}]
    optimiser = torch.optim.AdamW(groups, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [_ENCODER_RATE, _GATE_RATE], steps, pct_start=0.15, cycle_momentum=False
    )
    is_speech = (torch.arange(_SPEECH + _NO_SPEECH) < _SPEECH).float()
    for _ in (progress := trange(steps, desc="fine-tuning", disable=None)):
        clean = [augment.window(clips[index]) for index in rng.integers(len(clips), size=_SPEECH)]
        heard = [*map(augment.degraded, clean), *(augment.no_speech() for _ in range(_NO_SPEECH))]
        kept = torch.rand(len(heard), TOKENS).argsort()[:, :_KEPT_TOKENS].sort().values
        targets, _ = teacher.listen(_batch(clean), kept[:_SPEECH])
        states, units = encoder.listen(_batch(heard), kept)
        loss = sum(map(_distance, (state[:_SPEECH] for state in states), targets))
        with torch.no_grad():
            embedding = pool(states, units)
        loss += functional.binary_cross_entropy_with_logits(
            encoder.speech(embedding)[:, 0], is_speech
        )
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(body, 1.0)
        optimiser.step()
        schedule.step()
        progress.set_postfix(loss=loss.item(), refresh=False)
    return encoder.eval()


def _batch(windows: Sequence[Samples]) -> Tensor:
    return torch.from_numpy(np.stack(windows)).float()


def _distance(state: Tensor, target: Tensor) -> Tensor:
    """The mean squared error, with each channel in units of its own deviation."""
    return ((state - target).square().mean((0, 1)) / target.var((0, 1))).mean()


def export(encoder: Encoder, path: Path) -> None:
    """The encoder as ONNX, with the weights of its attention layers in 8 bits."""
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
    # The narrower range keeps x86 processors without VNNI from saturating.
    quantize_dynamic(model, path, nodes_to_quantize=layers, per_channel=True, reduce_range=True)
    logging.disable(logging.NOTSET)
