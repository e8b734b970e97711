"""Head pose and mouth opening, from the mesh's points in three dimensions."""

from math import asin, atan2, degrees, dist, hypot

import numpy as np

from rmdd_face.crops import Points
from rmdd_face.eyes import LOWER_LIDS, UPPER_LIDS
from rmdd_face.mouth import INNER_LIPS

# Points that neither jaw nor lids move: pairs across the face, and pairs down it.
_ACROSS = [33, 133, 127, 234, 93, 21], [263, 362, 356, 454, 323, 251]
_DOWN = [10, 109, 338, 151, 67, 297], [2, 98, 327, 164, 203, 423]
_LEVEL_PITCH_DEG = -6.0  # the lip stands out further than the forehead

OUTLINE = np.concatenate([UPPER_LIDS[:, ::2].ravel(), LOWER_LIDS[:, 2:-1:2].ravel(), INNER_LIPS])


def _axes() -> Points:
    weights = np.zeros((2, 468), np.float32)
    for row, (start, end) in zip(weights, (_ACROSS, _DOWN), strict=True):
        row[start], row[end] = -1, 1
    return weights


_AXES = _axes()


def head_pose(points: Points) -> tuple[float, float, float]:
    """Pitch (down), yaw (to the picture's right) and roll (clockwise), in degrees."""
    (ax, ay, az), (dx, dy, dz) = (_AXES @ points).tolist()
    x, y, z = az * dy - ay * dz, ax * dz - az * dx, ax * dy - ay * dx  # where the face points
    pitch = degrees(asin(y / (hypot(x, y, z) or 1))) - _LEVEL_PITCH_DEG
    return pitch, degrees(atan2(x, z)), degrees(atan2(ay, ax))


def mouth_aspect_ratio(points: Points) -> float:
    """The gap between the inner lips over the mouth's width; depth keeps a turned head right."""
    right, *upper, left, lower_left, lower, lower_right = points[INNER_LIPS].tolist()
    gaps = map(dist, upper, (lower_right, lower, lower_left))
    return sum(gaps) / 3 / dist(right, left)


def mesh_eye_aspect_ratio(points: Points) -> float:
    """The paper's EAR: the mean of two gaps between the lids over the eye's width."""
    upper, lower = points[UPPER_LIDS], points[LOWER_LIDS]
    gaps = np.linalg.norm((upper - lower)[:, [3, 5]], axis=2).mean(axis=1)
    return float((gaps / np.linalg.norm(upper[:, 0] - upper[:, -1], axis=1)).mean())
