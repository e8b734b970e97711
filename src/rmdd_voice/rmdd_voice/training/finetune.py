"""Fine-tunes the encoder on labelled speech, and exports it as 8-bit ONNX."""

import os
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from tqdm import trange

from rmdd_common.manifest import Item
from rmdd_voice.emotions import EMOTIONS, WINDOW_SAMPLES, Samples
from rmdd_voice.training.augment import Augmenter
from rmdd_voice.training.network import Encoder

_SPEECH, _NO_SPEECH = 28, 4  # windows in a batch
_ENCODER_RATE, _HEAD_RATE = 2e-4, 1e-3


def fine_tune(
    items: Sequence[Item],
    clips: Sequence[Samples],
    noises: Sequence[Samples],
    pretrained: str,
    steps: int,
    seed: int,
) -> tuple[Encoder, nn.Linear]:
    """The encoder, and the linear layer that gives the logits of EMOTIONS from its embedding."""
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    augment = Augmenter(noises, rng)
    encoder = Encoder(pretrained).train()
    head = nn.Linear(encoder.width, len(EMOTIONS))
    nn.init.zeros_(head.weight)
    old = [*encoder.stem.parameters(), *encoder.layers.parameters()]
    new = [*encoder.attention.parameters(), *encoder.speech.parameters(), *head.parameters()]
    optimiser = torch.optim.AdamW([{"params": old}, {"params": new}], fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [_ENCODER_RATE, _HEAD_RATE], steps, pct_start=0.15, cycle_momentum=False
    )
    labels = torch.tensor([EMOTIONS.index(item.label) for item in items])
    chances = _chances(items)
    is_speech = (torch.arange(_SPEECH + _NO_SPEECH) < _SPEECH).float()
    for _ in (progress := trange(steps, desc="fine-tuning", disable=None)):
        chosen = rng.choice(len(items), _SPEECH, p=chances)
        windows = [augment.speech(clips[index]) for index in chosen]
        windows += [augment.no_speech() for _ in range(_NO_SPEECH)]
        embedding, speech = encoder(torch.from_numpy(np.stack(windows)).float())
        logits = head(functional.dropout(embedding[:_SPEECH], 0.3))
        loss = functional.cross_entropy(logits, labels[chosen], label_smoothing=0.05)
        loss += functional.binary_cross_entropy_with_logits(speech, is_speech)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(old, 1.0)
        optimiser.step()
        schedule.step()
        progress.set_postfix(loss=loss.item(), refresh=False)
    return encoder.eval(), head


def _chances(items: Sequence[Item]) -> np.ndarray:
    """Every emotion is drawn as often, and a speaker with many clips does not crowd out the rest."""
    takes = Counter((item.subject, item.label) for item in items)
    chances = np.array([takes[item.subject, item.label] ** -0.5 for item in items])
    labels = np.array([item.label for item in items])
    for label in set(labels):
        chances[labels == label] /= chances[labels == label].sum()
    return chances / chances.sum()


def export(encoder: Encoder) -> bytes:
    """The encoder as ONNX, with the weights of its attention layers in 8 bits."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from onnxruntime.quantization import quantize_dynamic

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
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "encoder.onnx"
        # The narrower range keeps x86 processors without VNNI from saturating.
        quantize_dynamic(model, path, nodes_to_quantize=layers, per_channel=True, reduce_range=True)
        return path.read_bytes()
