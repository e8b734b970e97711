"""Tells a driver whose face is out of view from an empty seat.

No bundled model finds the back of a head reliably, and each sees people in some headrests. So it
takes a head that is on a silhouette or moves, twice in one place, or movement in the seat where the
driver was just seen.
"""

from collections.abc import Sequence
from math import inf
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from rmdd_common.tflite_model import TfliteModel, bundled_model
from rmdd_face.crops import Grey, as_rgb, stretched
from rmdd_face.seat import Head, Place
from rmdd_face.view import THUMBNAIL, thumbnail

_LOOK_S = 0.4
_HOLD_S = 2.0  # too short for an empty seat to raise a warning
_CONFIRMED_AFTER_S, _CONFIRMED_HOLD_S = 3.0, 10.0  # someone who slumps out of view lies still
_REAL_FACE_S = 0.5  # a pattern can pass for a face for a few frames
_SAME_SCENE = 0.35
_STEP = 6  # greys; noise is far below this in a thumbnail
_MOVING_SHARE = 0.05
_LIKELY_SCORE = 0.6
_ON_BODY = 0.7  # of the head, inside the silhouette


def silhouette_file() -> Path:
    return bundled_model("selfie_segmentation/selfie_segmentation_landscape.tflite")


class Presence:
    def __init__(self) -> None:
        self._model = TfliteModel(silhouette_file())
        self._with_face: Grey | None = None
        self._before: Grey | None = None
        self._looked_s = self._until_s = self._seen_s = -inf
        self._face_s = 0.0
        self._heads: list[Place] = []

    def face_seen(self, time_s: float, grey: Grey) -> None:
        known = time_s <= self._until_s
        self._face_s = self._face_s + min(time_s - self._seen_s, _LOOK_S / 2) if known else 0.0
        self._with_face, self._before, self._seen_s = grey, None, time_s
        hold_s = _HOLD_S if self._face_s >= _REAL_FACE_S else _LOOK_S
        self._until_s = max(self._until_s, time_s + hold_s)

    def someone_there(
        self, time_s: float, grey: Grey, seat: Place | None, heads: Sequence[Head]
    ) -> bool:
        if time_s - self._looked_s >= _LOOK_S or self._before is None:
            small = stretched(raw := thumbnail(grey), raw)
            change = small.astype(np.int16) - (small if self._before is None else self._before)
            moved = np.abs(change - np.median(change)) > _STEP
            self._before, self._looked_s = small, time_s
            aspect = grey.shape[1] / grey.shape[0]
            seated = seat if self._was_just_here(time_s, small) else None
            stirs = seated and _exceeds(moved[_region(seated, aspect, 1.5, inf)], _MOVING_SHARE)
            earlier, self._heads = self._heads, [] if stirs else self._credible(grey, moved, heads)
            if stirs or any(head.within(old, 0.5) for head in self._heads for old in earlier):
                confirmed = seated and time_s - self._seen_s >= _CONFIRMED_AFTER_S
                hold_s = _CONFIRMED_HOLD_S if confirmed else _HOLD_S
                self._until_s = max(self._until_s, time_s + hold_s)
        return time_s <= self._until_s

    def _was_just_here(self, time_s: float, small: Grey) -> bool:
        """A driver who has left is not brought back by the light changing on their seat."""
        if self._with_face is None or self._face_s < _REAL_FACE_S or time_s > self._until_s:
            return False
        likeness = cv2.matchTemplate(small, thumbnail(self._with_face), cv2.TM_CCOEFF_NORMED)
        return bool(likeness[0, 0] > _SAME_SCENE)

    def _credible(self, grey: Grey, moved: NDArray[np.bool_], heads: Sequence[Head]) -> list[Place]:
        if not heads:
            return []
        crop = cv2.resize(grey, (self._model.width, self._model.height))
        shares = self._model.run(as_rgb(stretched(crop, crop)))[0].reshape(crop.shape)
        person = cv2.resize(shares, THUMBNAIL) > 0.9
        credible = []
        for head in heads:
            region = _region(head.place, grey.shape[1] / grey.shape[0], 0.5, 0.5)
            lively = head.score > _LIKELY_SCORE and _exceeds(moved[region], _MOVING_SHARE)
            if lively or _exceeds(person[region], _ON_BODY):
                credible.append(head.place)
        return credible


def _region(place: Place, aspect: float, around: float, below: float) -> tuple[slice, slice]:
    """A thumbnail's rows and columns within so many face sizes of `place`."""
    rows = (np.array([-around, below]) * place.size + place.y) * aspect
    columns = np.array([-around, around]) * place.size + place.x
    top, bottom = (rows.clip(0, 1) * THUMBNAIL[1]).astype(int)
    left, right = (columns.clip(0, 1) * THUMBNAIL[0]).astype(int)
    return slice(top, bottom), slice(left, right)


def _exceeds(cells: NDArray[np.bool_], share: float) -> bool:
    return np.count_nonzero(cells) > max(share * cells.size, 3)
