"""Tells a driver whose face is out of view from an empty seat.

No bundled model finds the back of a head reliably, and each sees people in some headrests. So a
driver is there when something moves where a head, a body or the driver was seen.
"""

from collections.abc import Sequence
from math import inf
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from rmdd_common.tflite_model import TfliteModel, bundled_model
from rmdd_face.crops import Grey, as_rgb, stretched
from rmdd_face.seat import Place, Side
from rmdd_face.view import thumbnail

_LOOK_S = 0.4
_HOLD_S = 2.0  # too short for an empty seat to raise a warning
_CONFIRMED_AFTER_S, _CONFIRMED_HOLD_S = 3.0, 10.0  # someone who slumps out of view lies still
_SAME_SCENE = 0.35
_STEP = 5  # greys; noise is far below this in a thumbnail
_MOVING_SHARE = 0.02


def silhouette_file() -> Path:
    return bundled_model("selfie_segmentation/selfie_segmentation_landscape.tflite")


class Presence:
    def __init__(self, side: Side) -> None:
        self._side = side
        self._model = TfliteModel(silhouette_file())
        self._with_face: Grey | None = None
        self._before: Grey | None = None
        self._looked_s = self._until_s = -inf
        self._lost_s = inf

    def face_seen(self, time_s: float, grey: Grey) -> None:
        self._with_face, self._before = grey, None
        self._until_s, self._lost_s = time_s + _HOLD_S, time_s

    def someone_there(
        self, time_s: float, grey: Grey, seat: Place | None, heads: Sequence[Place]
    ) -> bool:
        if time_s - self._looked_s >= _LOOK_S or self._before is None:
            small = stretched(raw := thumbnail(grey), raw)
            same = self._with_face is not None and _alike(small, thumbnail(self._with_face))
            # A driver who has left is not brought back by the light changing on their seat.
            seat = seat if same and time_s <= self._until_s else None
            if self._before is not None and self._stirs(grey, small, self._before, seat, heads):
                confirmed = seat and time_s - self._lost_s >= _CONFIRMED_AFTER_S
                hold_s = _CONFIRMED_HOLD_S if confirmed else _HOLD_S
                self._until_s = max(self._until_s, time_s + hold_s)
            self._before, self._looked_s = small, time_s
        return time_s <= self._until_s

    def _stirs(
        self, grey: Grey, small: Grey, before: Grey, seat: Place | None, heads: Sequence[Place]
    ) -> bool:
        change = small.astype(np.int16) - before
        moved = np.abs(change - np.median(change)) > _STEP
        if not moved.any():
            return False
        aspect = grey.shape[1] / grey.shape[0]
        regions = [_region(head, aspect, 0.6, 0.6) for head in heads]
        regions += [_region(seat, aspect, 1.5, inf)] if seat else []
        return any(_moving(moved[r]) for r in regions) or _moving(moved[self._silhouette(grey)])

    def _silhouette(self, grey: Grey) -> NDArray[np.bool_]:
        crop = cv2.resize(grey, (self._model.width, self._model.height))
        shares = self._model.run(as_rgb(stretched(crop, crop)))[0].reshape(crop.shape)
        person = cv2.resize(shares, (64, 48)) > 0.9
        person[:, slice(0, 19) if self._side == "right" else slice(-19, None)] = False
        return person & (person.mean() > 0.08)


def _alike(one: Grey, other: Grey) -> bool:
    return bool(cv2.matchTemplate(one, other, cv2.TM_CCOEFF_NORMED)[0, 0] > _SAME_SCENE)


def _region(place: Place, aspect: float, around: float, below: float) -> tuple[slice, slice]:
    """A thumbnail's rows and columns within so many face sizes of `place`."""
    rows = np.array([-around, below]) * place.size + place.y
    columns = np.array([-around, around]) * place.size + place.x
    top, bottom = np.clip(rows * aspect * 48, 0, 48).astype(int)
    left, right = np.clip(columns * 64, 0, 64).astype(int)
    return slice(top, bottom), slice(left, right)


def _moving(moved: NDArray[np.bool_]) -> bool:
    return bool(np.count_nonzero(moved) > max(_MOVING_SHARE * moved.size, 3))
