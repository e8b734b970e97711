"""Lessons as tensors, and how far the network is from them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from math import log
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from rmdd_vision import boxes
from rmdd_vision.crops import HEIGHT, STRIDE, WIDTH, network_input
from rmdd_vision.labels import BEHAVIORS, HEAD, MAPS, OBJECTS, VIEWS
from rmdd_vision.training.composer import Lesson

_ROWS, _COLUMNS = HEIGHT // STRIDE, WIDTH // STRIDE
_Y, _X = np.mgrid[:_ROWS, :_COLUMNS].astype(np.float32) + 0.5
_OBJECT_MAPS = [MAPS.index(name) for name in OBJECTS]
_MAP_WEIGHTS = [1.0 if name in OBJECTS else 0.5 for name in MAPS]
_SMOOTHING = 0.04


@dataclass(frozen=True)
class Batch:
    image: Tensor
    allowed: Tensor
    """By behaviour: whether it may be the true one."""
    view: Tensor
    heat: Tensor
    marked: Tensor
    """By heat map: whether all that is there has been marked."""
    present: Tensor
    """By object: 1, 0, or -1 for not known."""
    box: Tensor
    box_weight: Tensor

    def to(self, device: str) -> "Batch":
        return Batch(*(getattr(self, field.name).to(device) for field in fields(self)))


def batch_of(lessons: Sequence[Lesson]) -> Batch:
    columns = zip(*map(_targets, lessons), strict=True)
    return Batch(*(torch.from_numpy(np.stack(column)) for column in columns))


def _targets(lesson: Lesson) -> tuple[NDArray[Any], ...]:
    heat = np.zeros((len(MAPS), _ROWS, _COLUMNS), np.float32)
    box = np.zeros((2, 4, _ROWS, _COLUMNS), np.float32)
    weight = np.zeros((2, _ROWS, _COLUMNS), np.float32)
    for name, corners in lesson.found:
        x1, y1, x2, y2 = (value / STRIDE for value in corners)
        (x, y), width, height = boxes.centre((x1, y1, x2, y2)), x2 - x1, y2 - y1
        spread = ((_X - x) / max(width / 5, 0.7)) ** 2 + ((_Y - y) / max(height / 5, 0.7)) ** 2
        bump = np.exp((spread.min() - spread) / 2)
        np.maximum(heat[MAPS.index(name)], bump, out=heat[MAPS.index(name)])
        if name == HEAD or name in OBJECTS:
            kind, near = int(name != HEAD), bump > 0.4
            values = (x - _X[near], y - _Y[near], log(max(width, 0.3)), log(max(height, 0.3)))
            box[kind][:, near] = np.broadcast_arrays(*values)
            weight[kind][near] = bump[near] / bump[near].sum()
    seen = {lesson.somewhere, *(name for name, _ in lesson.found)}
    return (
        network_input(lesson.pixels),
        np.array([label in lesson.behaviors for label in BEHAVIORS]),
        np.array(VIEWS.index(lesson.view) if lesson.view else -1),
        heat,
        np.array([name not in lesson.unmarked for name in MAPS]),
        np.array([1 if n in seen else -(n in lesson.unmarked) for n in OBJECTS], np.float32),
        box,
        weight,
    )


def losses(outputs: Sequence[Tensor], batch: Batch) -> dict[str, Tensor]:
    behavior, view, heat, box = (output.float() for output in outputs)
    count = len(behavior)
    logs = behavior.log_softmax(1)
    chosen = logs.masked_fill(~batch.allowed, -1e4).logsumexp(1)

    # CenterNet's focal loss (Zhou et al. 2019). Peaks count even on a map with unmarked things.
    chance, peak = heat.sigmoid(), batch.heat > 0.999
    hit = -functional.logsigmoid(heat) * (1 - chance) ** 2
    miss = -functional.logsigmoid(-heat) * chance**2 * (1 - batch.heat) ** 4
    focal = torch.where(peak, hit, miss * batch.marked[..., None, None]).sum((0, 2, 3))

    # The highest peak answers "is there one?", which needs no box and calibrates the score.
    present = functional.binary_cross_entropy_with_logits(
        heat[:, _OBJECT_MAPS].amax((2, 3)), batch.present.clamp(0.01, 0.97), reduction="none"
    )

    error = (box.unflatten(1, (2, 4)) - batch.box).abs()
    error = (
        error[:, :, 2:].sum(2)
        + (error[:, :, :2] / batch.box[:, :, 2:].exp().clamp(min=2)).sum(2) * 2
    )
    return {
        "behavior": -((1 - _SMOOTHING) * chosen + _SMOOTHING * logs.mean(1)).mean(),
        "view": functional.cross_entropy(view, batch.view, ignore_index=-1, reduction="sum")
        / count
        / 2,
        "heat": 0.4 * (focal * focal.new_tensor(_MAP_WEIGHTS)).sum() / count,
        "present": 0.7 * (present * (batch.present >= 0)).sum() / count,
        "box": 0.35 * (error * batch.box_weight).sum() / count,
    }
