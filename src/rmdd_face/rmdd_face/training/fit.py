"""The network behind both patch models, its training and its export."""

import io
import warnings

import onnx
import torch
from torch import nn
from torch.nn import functional
from tqdm import tqdm

from rmdd_face.patch_model import FORMAT_VERSION, standardised
from rmdd_face.training.examples import Lesson

_BATCH = 128
_LAYERS = ((16, 5, 2), (16, 3, 1), (32, 3, 2), (48, 3, 1), (64, 3, 2), (64, 3, 1), (64, 3, 2))


def network(rows: int, columns: int, outputs: int) -> nn.Module:
    layers: list[nn.Module] = [nn.Hardtanh(-4, 4)]
    before = 1
    for channels, kernel, stride in _LAYERS:
        convolution = nn.Conv2d(before, channels, kernel, stride, kernel // 2, bias=False)
        layers += [convolution, nn.BatchNorm2d(channels), nn.ReLU()]
        before = channels
    cells = (rows // 16) * (columns // 16)
    return nn.Sequential(*layers, nn.Flatten(), nn.Linear(before * cells, outputs))


def fit(lesson: Lesson, epochs: int) -> bytes:
    """The trained model, as ONNX."""
    torch.manual_seed(0)
    crops, targets = lesson.crops, lesson.targets
    inputs = torch.empty((len(crops), 1, *crops.shape[1:]), dtype=torch.float16)
    for index, crop in enumerate(crops):
        inputs[index, 0] = torch.from_numpy(standardised(crop))
    wanted = torch.from_numpy(targets)
    model = network(crops.shape[1], crops.shape[2], targets.shape[1]).to(
        memory_format=torch.channels_last
    )
    batches = len(crops) // _BATCH
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 5e-3, total_steps=epochs * batches, pct_start=0.15
    )
    for _ in tqdm(range(epochs), lesson.part, disable=None):
        for rows in torch.randperm(len(crops))[: batches * _BATCH].view(batches, _BATCH):
            batch, truth = inputs[rows].float(), wanted[rows]
            mirrored = _BATCH // 3
            batch[:mirrored] = batch[:mirrored].flip(3)
            truth[:mirrored] *= torch.tensor(lesson.mirror)
            batch *= torch.empty(_BATCH, 1, 1, 1).uniform_(0.75, 1.25)
            with torch.autocast("cpu", torch.bfloat16):
                outputs = model(batch.contiguous(memory_format=torch.channels_last))
            optimiser.zero_grad()
            _loss(outputs.float(), truth, lesson.logits).backward()
            optimiser.step()
            schedule.step()
    return _exported(model.eval(), inputs[:2].float(), lesson.part)


def _loss(outputs: torch.Tensor, truth: torch.Tensor, logits: int) -> torch.Tensor:
    known, truth = ~truth.isnan(), truth.nan_to_num()
    states = functional.binary_cross_entropy_with_logits(
        outputs[:, :logits], truth[:, :logits], reduction="none"
    )
    sizes = functional.smooth_l1_loss(
        outputs[:, logits:], truth[:, logits:], reduction="none", beta=0.05
    )
    return (torch.cat([states, 4 * sizes], dim=1) * known).sum(dim=1).mean()


def _exported(model: nn.Module, sample: torch.Tensor, part: str) -> bytes:
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        torch.onnx.export(
            model,
            (sample,),
            file,
            input_names=["crops"],
            output_names=["states"],
            dynamic_axes={"crops": {0: "count"}, "states": {0: "count"}},
            dynamo=False,
        )
    graph = onnx.load_from_string(file.getvalue())
    onnx.helper.set_model_props(graph, {f"rmdd_{part}": str(FORMAT_VERSION)})
    return graph.SerializeToString()
