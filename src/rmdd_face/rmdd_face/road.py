"""Where the road lies in the camera's view: the direction in which the driver mostly looks."""

from collections.abc import Mapping
from math import exp, inf

import cv2
import numpy as np

from rmdd_common.timing import ramp
from rmdd_face.seat import Side

_CELL_DEG, _LIMIT_DEG = 3.0, 90.0
_CELLS = round(2 * _LIMIT_DEG / _CELL_DEG) + 1
_SPREAD_CELLS = 2.5
_MEMORY_S = 40.0
_REVIEW_S = 0.25
_STORED_S = 2.0  # less than a warning takes, so that a camera moved overnight raises none
_TRUSTED_AFTER_S = 20.0

# A camera on the dashboard or by the mirror sees a driver who watches the road like this. Yaw
# is towards their own window.
_USUAL_YAW_DEG, _USUAL_PITCH_DEG = (-8.0, 36.0), (-22.0, 22.0)
_MARGIN_DEG = 12.0
_UNUSUAL_WEIGHT = 0.1


class Road:
    """The mode of a fading histogram of gaze directions.

    A trip may start with the head turned, so at first usual directions count for more, and the
    road is held near them. After 20 s any mounting is believed.
    """

    def __init__(self, side: Side, stored: Mapping[str, float]) -> None:
        self._towards_window = 1 if side == "right" else -1
        self._seconds = np.zeros((_CELLS, _CELLS), np.float32)
        self._seen_s = self._unreviewed_s = 0.0
        self.pitch_deg, self.yaw_deg = 0.0, 0.0
        self.known = False
        pitch, yaw = stored.get("road_pitch_deg", inf), stored.get("road_yaw_deg", inf)
        self._stored = (pitch, yaw) if abs(pitch) < _LIMIT_DEG and abs(yaw) < _LIMIT_DEG else None
        if self._stored:
            self._add(pitch, yaw, _STORED_S)
            self.pitch_deg, self.yaw_deg, self.known = pitch, yaw, True

    def values(self) -> dict[str, float]:
        if self._seen_s < _TRUSTED_AFTER_S and not self._stored:
            return {}
        settled = self._seen_s >= _TRUSTED_AFTER_S or not self._stored
        pitch, yaw = (self.pitch_deg, self.yaw_deg) if settled else self._stored or ()
        return {"road_pitch_deg": pitch, "road_yaw_deg": yaw}

    def learn(self, pitch_deg: float, yaw_deg: float, weight_s: float) -> None:
        """Count `weight_s` of looking this way."""
        self._seen_s += weight_s
        self._unreviewed_s += weight_s
        trust = ramp(self._seen_s, _TRUSTED_AFTER_S / 2, _TRUSTED_AFTER_S)
        nearest = self._near_usual(pitch_deg, yaw_deg, 0.0)
        beyond_deg = max(abs(pitch_deg - nearest[0]), abs(yaw_deg - nearest[1]))
        usual = max(ramp(beyond_deg, _MARGIN_DEG, 0), _UNUSUAL_WEIGHT, trust)
        self._add(pitch_deg, yaw_deg, usual * max(weight_s, 1e-3))
        if self._unreviewed_s >= _REVIEW_S or not self.known:
            self._review()

    def _add(self, pitch_deg: float, yaw_deg: float, weight_s: float) -> None:
        row, column = (
            min(max(round((angle + _LIMIT_DEG) / _CELL_DEG), 0), _CELLS - 1)
            for angle in (pitch_deg, yaw_deg)
        )
        self._seconds[row, column] += weight_s

    def _review(self) -> None:
        self._seconds *= exp(-self._unreviewed_s / _MEMORY_S)
        self._seconds[self._seconds < 1e-6] = 0  # subnormal numbers are slow
        self._unreviewed_s, self.known = 0.0, True
        column, row = cv2.minMaxLoc(cv2.GaussianBlur(self._seconds, (0, 0), _SPREAD_CELLS))[3]
        mode = row * _CELL_DEG - _LIMIT_DEG, column * _CELL_DEG - _LIMIT_DEG
        free = self._stored or self._seen_s >= _TRUSTED_AFTER_S / 2
        self.pitch_deg, self.yaw_deg = mode if free else self._near_usual(*mode, _MARGIN_DEG)

    def _near_usual(self, pitch_deg: float, yaw_deg: float, margin: float) -> tuple[float, float]:
        (up, down), (passenger, window) = _USUAL_PITCH_DEG, _USUAL_YAW_DEG
        yaw_deg = min(max(yaw_deg * self._towards_window, passenger - margin), window + margin / 2)
        return min(max(pitch_deg, up - margin), down + margin / 2), yaw_deg * self._towards_window
