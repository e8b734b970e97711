"""The pupil's diameter over the iris's, where the eye is large enough to show it."""

from dataclasses import replace
from functools import cached_property
from math import dist, nan
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from rmdd_common.tflite_model import TfliteModel, bundled_model
from rmdd_face.crops import Grey, Patch, as_rgb, stretched

Floats = NDArray[np.floating[Any]]

MIN_EYE_PX = 48
"""The iris is then 20 pixels across, and a pixel is a twentieth of the ratio."""

_RADIUS = 24  # of the iris, in the enlarged crop
_MIN_CONTRAST = 6.0  # greys; a brown iris shows no pupil by daylight
_PUPIL_RADII, _IRIS_RADII = np.arange(0.16, 0.8, 0.02), np.arange(0.7, 1.3, 0.02)
_WIDEST = 0.78  # beyond this, both circles are the iris
_EDGE = 0.1  # the rings compared lie this far inside and outside each radius
_SHIFTS = np.mgrid[-4:5, -4:5].reshape(2, -1).astype(np.float64)
# The lids hide the rest of each circle.
_PUPIL_ANGLES = np.radians(np.arange(-25, 206, 23))
_IRIS_ANGLES = np.radians([0, 15, 30, 150, 165, 180])


def iris_file() -> Path:
    return bundled_model("iris_landmark/iris_landmark.tflite")


class PupilGauge:
    @cached_property
    def _model(self) -> TfliteModel:
        return TfliteModel(iris_file())

    def ratio(self, grey: Grey, eye: Patch) -> float:
        """`eye` is two eye widths across."""
        if eye.width < 2 * MIN_EYE_PX:
            return nan
        side, wider = self._model.width, replace(eye, width=1.15 * eye.width)
        crop = wider.cut(grey, side, side)
        iris = self._model.run(as_rgb(stretched(crop, crop)))[1].reshape(5, 3)[:, :2]
        matrix = wider.matrix(side, side)
        centre, right, _, left, _ = (iris @ matrix[:, :2].T + matrix[:, 2]).tolist()
        return pupil_ratio(grey, centre[0], centre[1], dist(right, left) / 2)


def pupil_ratio(grey: Grey, x: float, y: float, radius: float) -> float:
    """From two circles, each with a step in grey; NaN unless both stand out.

    The iris model's `radius` is only a guide: taken at its word, a brown iris passes for a pupil.
    """
    side = 4 * _RADIUS
    crop = Patch(x, y, 4 * radius).cut(grey, side, side).astype(np.float32)
    # A pupil's edge runs all round, so its weaker half counts, but for the least: a glint.
    around = np.sort(_steps(crop, _PUPIL_RADII, _PUPIL_ANGLES, _SHIFTS))[..., 1:5].mean(axis=-1)
    centre = int(around.max(axis=1).argmax())
    beside = _steps(crop, _IRIS_RADII, _IRIS_ANGLES, _SHIFTS[:, [centre]])[0].mean(axis=-1)
    ratio = _peak(around[centre], _PUPIL_RADII) / _peak(beside, _IRIS_RADII)
    return ratio if ratio < _WIDEST else nan


def _steps(crop: Floats, radii: Floats, angles: Floats, shifts: Floats) -> Floats:
    """How much lighter it is just outside than just inside, by shift, radius and angle."""
    rings = _RADIUS * np.concatenate([radii - _EDGE, radii + _EDGE])
    points = np.stack([np.outer(rings, np.cos(angles)), np.outer(rings, np.sin(angles))])
    xs, ys = (points.reshape(2, 1, -1) + shifts[..., None] + len(crop) / 2 - 0.5).astype(np.float32)
    greys = cv2.remap(crop, xs, ys, cv2.INTER_LINEAR).reshape(-1, 2, len(radii), len(angles))
    return greys[:, 1] - greys[:, 0]


def _peak(steps: Floats, radii: Floats) -> float:
    if steps.max() < _MIN_CONTRAST or steps.argmax() in (0, len(steps) - 1):
        return nan
    return float(np.average(radii, weights=np.maximum(steps - 0.7 * steps.max(), 0)))
