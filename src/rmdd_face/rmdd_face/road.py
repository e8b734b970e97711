"""Where the road lies in the camera's view: the direction in which the driver mostly looks."""

from collections.abc import Mapping
from math import dist, exp, inf

import cv2
import numpy as np

from rmdd_common.timing import ramp
from rmdd_face.seat import Side

_CELL_DEG, _LIMIT_DEG = 3.0, 90.0
_ANGLES = np.arange(-_LIMIT_DEG, _LIMIT_DEG + 1, _CELL_DEG, dtype=np.float32)
_SPREAD_CELLS = 2.5
_MEMORY_S = 40.0
_REVIEW_S = 0.25
_TRUST_S = 4.0, 10.0
_SETTLED_S = 20.0

# A camera on the dashboard or by the mirror sees a driver who watches the road like this. Yaw
# is towards their own window.
_USUAL_YAW_DEG, _USUAL_PITCH_DEG = (-8.0, 36.0), (-22.0, 22.0)
_MARGIN_DEG = 12.0
_UNUSUAL_WEIGHT = 0.1


class Road:
    """The mode of a fading histogram of gaze directions.

    A trip may start with the head turned. So for the first seconds the usual directions count for
    more, and the road is held near them; after that, any mounting is believed. A stored direction
    only counts as a usual one, so a camera that has been moved raises no warning.
    """

    def __init__(self, side: Side, stored: Mapping[str, float]) -> None:
        self.pitch_deg, self.yaw_deg = 0.0, 0.0
        self.known = self._either_side = False
        self._seconds = np.zeros((len(_ANGLES), len(_ANGLES)), np.float32)
        self._seen_s = self._unreviewed_s = 0.0
        passenger, window = _USUAL_YAW_DEG
        self._usual_yaw_deg = (passenger, window) if side == "right" else (-window, -passenger)
        self._stored = stored.get("road_pitch_deg", inf), stored.get("road_yaw_deg", inf)
        if not all(abs(angle) < _LIMIT_DEG for angle in self._stored):
            self._stored = inf, inf
        pitches, yaws = _ANGLES[:, None], _ANGLES
        beyond_deg = np.minimum(
            np.maximum(
                abs(pitches - pitches.clip(*_USUAL_PITCH_DEG)),
                abs(yaws - yaws.clip(*self._usual_yaw_deg)),
            ),
            np.hypot(pitches - self._stored[0], yaws - self._stored[1]) - _MARGIN_DEG / 2,
        )
        self._usual = np.clip(1 - beyond_deg / _MARGIN_DEG, _UNUSUAL_WEIGHT, 1)

    def values(self) -> dict[str, float]:
        settled = self._seen_s >= _SETTLED_S
        pitch_deg, yaw_deg = (self.pitch_deg, self.yaw_deg) if settled else self._stored
        return {"road_pitch_deg": pitch_deg, "road_yaw_deg": yaw_deg} if yaw_deg < inf else {}

    def doubt_side(self) -> None:
        """The driver sits on the far side of the picture, which may then be mirrored."""
        self._either_side = True

    def learn(self, pitch_deg: float, yaw_deg: float, weight_s: float) -> None:
        """Count `weight_s` of looking this way."""
        row, column = (
            min(max(round((angle + _LIMIT_DEG) / _CELL_DEG), 0), len(_ANGLES) - 1)
            for angle in (pitch_deg, yaw_deg)
        )
        self._seconds[row, column] += max(weight_s, 1e-3)
        self._seen_s += weight_s
        self._unreviewed_s += weight_s
        if self._unreviewed_s >= _REVIEW_S or not self.known:
            self._review()

    def _review(self) -> None:
        self._seconds *= exp(-self._unreviewed_s / _MEMORY_S)
        self._seconds[self._seconds < 1e-6] = 0  # subnormal numbers are slow
        self._unreviewed_s, self.known = 0.0, True
        trust = ramp(self._seen_s, *_TRUST_S)
        weighed = self._seconds * np.maximum(self._usual, trust)
        column, row = cv2.minMaxLoc(cv2.GaussianBlur(weighed, (0, 0), _SPREAD_CELLS))[3]
        pitch_deg, yaw_deg = float(_ANGLES[row]), float(_ANGLES[column])
        if not trust and dist((pitch_deg, yaw_deg), self._stored) > _MARGIN_DEG:
            window_deg = _USUAL_YAW_DEG[1]
            usual_deg = (-window_deg, window_deg) if self._either_side else self._usual_yaw_deg
            pitch_deg = _near(pitch_deg, _USUAL_PITCH_DEG, _MARGIN_DEG / 2)
            yaw_deg = _near(yaw_deg, usual_deg, _CELL_DEG)
        self.pitch_deg, self.yaw_deg = pitch_deg, yaw_deg


def _near(angle_deg: float, usual_deg: tuple[float, float], margin_deg: float) -> float:
    return min(max(angle_deg, usual_deg[0] - margin_deg), usual_deg[1] + margin_deg)
