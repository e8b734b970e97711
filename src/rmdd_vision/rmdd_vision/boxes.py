"""Boxes as x1, y1, x2, y2."""

from collections.abc import Iterable, Sequence
from math import hypot

from rmdd_common.readings import Detection

Box = tuple[float, ...]


def around(x: float, y: float, width: float, height: float) -> Box:
    return (x - width / 2, y - height / 2, x + width / 2, y + height / 2)


def centre(box: Sequence[float]) -> tuple[float, float]:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def area(box: Sequence[float]) -> float:
    return max(box[2] - box[0], 0.0) * max(box[3] - box[1], 0.0)


def size(box: Sequence[float]) -> float:
    """The side of a square of the same area."""
    return area(box) ** 0.5


def scaled(box: Sequence[float], x_scale: float, y_scale: float) -> Box:
    return (box[0] * x_scale, box[1] * y_scale, box[2] * x_scale, box[3] * y_scale)


def distance(one: Sequence[float], other: Sequence[float]) -> float:
    (x, y), (u, v) = centre(one), centre(other)
    return hypot(x - u, y - v)


def common(one: Sequence[float], other: Sequence[float]) -> Box:
    return (*map(max, one[:2], other[:2]), *map(min, one[2:4], other[2:4]))


def shared_area(one: Sequence[float], other: Sequence[float]) -> float:
    return area(common(one, other))


def iou(one: Sequence[float], other: Sequence[float]) -> float:
    both = shared_area(one, other)
    return both / max(area(one) + area(other) - both, 1e-12)


def distinct(found: Iterable[Detection]) -> list[Detection]:
    """The surest first, without those that lie mostly within a surer one of the same kind."""
    kept: list[Detection] = []
    for item in sorted(found, key=lambda item: -item.score):
        rivals = (other.box for other in kept if other.label == item.label)
        if all(shared_area(item.box, box) <= min(area(item.box), area(box)) / 2 for box in rivals):
            kept.append(item)
    return kept
