"""Whether the camera shows anything: it may be frozen, dark or blocked."""

from math import inf

import cv2
import numpy as np

from rmdd_common.timing import Stretch
from rmdd_face.crops import Grey

FROZEN = "the camera's picture is frozen"
DARK = "the camera's picture is too dark"
BLOCKED = "the camera is blocked"

THUMBNAIL = 64, 48

_FROZEN_S = 2.0
_CHANGED_SHARE = 3e-4  # a sleeping driver, heavily compressed, changes ten times as many pixels
_THAW_S = 0.3  # a stream's key frames redraw a frozen picture for a moment


class FreezeWatch:
    def __init__(self) -> None:
        self.frozen = False
        self._last: Grey = np.zeros((0, 0), np.uint8)
        self._changed_s = -inf
        self._changing = Stretch(_THAW_S)

    def is_new(self, time_s: float, grey: Grey) -> bool:
        """Whether the picture differs from the last new one, by as much as a sensor's noise."""
        sample = cv2.resize(grey, (128, 96), interpolation=cv2.INTER_NEAREST)
        new = sample.shape != self._last.shape or bool(
            np.count_nonzero(cv2.absdiff(sample, self._last) > 1) > _CHANGED_SHARE * sample.size
        )
        self._changing.update(time_s, new)
        if new:
            self._last, self._changed_s = sample, time_s
        if self._changing.duration_s >= _THAW_S:
            self.frozen = False
        self.frozen |= time_s - self._changed_s >= _FROZEN_S
        return new


def thumbnail(grey: Grey) -> Grey:
    """With the sensor's noise averaged out."""
    return cv2.resize(cv2.resize(grey, (256, 192)), THUMBNAIL, interpolation=cv2.INTER_AREA)


def obstruction(small: Grey) -> str:
    """Why a thumbnail can show no driver, or nothing."""
    brightest = float(np.percentile(small, 98))
    if brightest < 16:
        return DARK
    detail = cv2.absdiff(small, cv2.blur(small, (3, 3)))
    return BLOCKED if np.percentile(detail, 95) < max(0.02 * brightest, 1.5) else ""
