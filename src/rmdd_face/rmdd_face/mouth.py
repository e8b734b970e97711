"""Reads the mouth's opening from its pixels: the bundled mesh draws a wide yawn half shut."""

from dataclasses import dataclass
from math import atan2, cos, dist, sin

from rmdd_face.crops import Grey, Patch, Points
from rmdd_face.patch_model import PatchModel

SIDE = 32
SPAN_SHARE = 1.15
"""The patch's side over the distance between the eyes' outer corners."""
INNER_LIPS = [78, 81, 13, 311, 308, 402, 14, 178]


@dataclass(frozen=True)
class Mouth:
    covered_logit: float
    aspect_ratio: float
    width: float
    """Over the distance between the eyes' outer corners; a smile widens it."""


def mouth_patch(points: Points) -> Patch:
    """Hung from the nose, which a yawn does not move."""
    right, left, nose = points[[33, 263, 164]].tolist()
    span, angle = dist(right, left), atan2(left[1] - right[1], left[0] - right[0])
    drop = 0.3 * span
    return Patch(nose[0] - drop * sin(angle), nose[1] + drop * cos(angle), SPAN_SHARE * span, angle)


def read_mouth(model: PatchModel, grey: Grey, points: Points) -> Mouth:
    return Mouth(*model.run([mouth_patch(points).cut(grey, SIDE, SIDE)])[0])
