"""The pupil's diameter over the iris's, where the eye is large enough to show it."""

from dataclasses import replace
from functools import cached_property
from math import dist, nan
from pathlib import Path

import cv2
import numpy as np

from rmdd_common.tflite_model import TfliteModel, bundled_model
from rmdd_face.crops import Grey, Patch, as_rgb, stretched

MIN_EYE_PX = 48
"""The iris is then 20 pixels across, and a pixel is a twentieth of the ratio."""

_RADIUS = 24  # of the iris, in the enlarged crop
_MIN_CONTRAST = 6.0  # greys; a brown iris shows no pupil by daylight
_RATIOS = np.arange(0.18, 0.8, 0.02)
_EDGE = 0.1  # the rings compared lie this far inside and outside each radius
_SHIFTS = np.mgrid[-4:5, -4:5].reshape(2, -1).astype(np.float32)
_ANGLES = np.radians(np.arange(-25, 206, 23))  # the upper lid hides the rest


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
    """The circle inside this iris with the greatest step in grey, or NaN if none stands out."""
    crop = Patch(x, y, 3 * radius).cut(grey, 3 * _RADIUS, 3 * _RADIUS).astype(np.float32)
    radii = _RADIUS * np.concatenate([_RATIOS - _EDGE, _RATIOS + _EDGE])
    rings = np.stack([np.outer(radii, np.cos(_ANGLES)), np.outer(radii, np.sin(_ANGLES))])
    xs, ys = (rings.reshape(2, 1, -1) + _SHIFTS[..., None] + 1.5 * _RADIUS - 0.5).astype(np.float32)
    greys = cv2.remap(crop, xs, ys, cv2.INTER_LINEAR).reshape(-1, 2, len(_RATIOS), len(_ANGLES))
    # The lower half, since a pupil's edge runs all round, but for the least, which may be a glint.
    steps = np.sort(greys[:, 1] - greys[:, 0])[..., 1:5].mean(axis=-1)
    best = steps[steps.max(axis=1).argmax()]
    if best.max() < _MIN_CONTRAST or best.argmax() in (0, len(best) - 1):
        return nan
    return float(np.average(_RATIOS, weights=np.maximum(best - 0.7 * best.max(), 0)))
