"""Waits for the MQ-3's heater. From cold it reads high, and falls for minutes."""

from collections import deque

import numpy as np

from rmdd_drunk.kantorovich import Array
from rmdd_drunk.model import SoberAir
from rmdd_drunk.rise import margin_of

_GLANCE_S = 3.0
_MIN_ROWS = 9
_MIN_TREND_S = 20.0
_TREND_S = 120.0
_SLOWEST_DECAY_S = 600.0


class WarmUp:
    """A warm sensor in sober air is ready in seconds, and one that reads high once it holds."""

    def __init__(self, air: SoberAir, longest_s: float) -> None:
        self._air, self._longest_s = air, longest_s
        self._recent: deque[tuple[float, float]] = deque()
        self._start_s: float | None = None
        self._due_s = -np.inf
        self._settled = False

    def update(self, time_s: float, value: float) -> bool:
        """Whether the sensor has settled."""
        if self._settled:
            return True
        if self._start_s is None:
            self._start_s = time_s
        self._recent.append((time_s, value))
        while len(self._recent) > _MIN_ROWS and time_s - self._recent[0][0] > _TREND_S:
            self._recent.popleft()
        age_s = time_s - self._start_s
        if age_s >= self._longest_s:
            self._settled = True
        elif age_s >= _GLANCE_S and len(self._recent) >= 3 and time_s >= self._due_s:
            self._due_s = time_s + 0.9
            self._settled = self._reads_sober(time_s) or self._holds(age_s)
        return self._settled

    def _reads_sober(self, time_s: float) -> bool:
        lately = sum(time_s - past_s <= _GLANCE_S for past_s, _ in self._recent)
        tolerance = max(0.1 * abs(self._air.level), 3 * self._air.spread)
        latest = list(self._recent)[-max(lately, 3) :]
        return all(abs(value - self._air.level) <= tolerance for _, value in latest)

    def _holds(self, age_s: float) -> bool:
        """Whether it surely falls slower than any warm-up. A late climb is not the heater's."""
        if age_s < _MIN_TREND_S or len(self._recent) < _MIN_ROWS:
            return False
        recent = np.array(self._recent)
        values, tail = recent[:, 1], recent[-len(recent) // 3 :]
        if not np.ptp(tail, axis=0).all():  # saturated: it may be falling unseen
            return False
        excess = max(abs(values.mean() - self._air.level), margin_of(self._air, self._air.level))
        if age_s < _TREND_S and np.ptp(values) > max(0.2 * excess, 8 * self._air.spread):
            return False
        slowest = excess / _SLOWEST_DECAY_S
        (least, most), (_, most_lately) = _slope_bounds(recent), _slope_bounds(tail)
        return min(least, most_lately) > -slowest and (age_s >= _TREND_S or most < slowest)


def _slope_bounds(points: Array) -> tuple[float, float]:
    """The least-squares slope of (time, value) rows, less and plus three standard errors."""
    times_s, values = (points - points.mean(axis=0)).T
    slope = times_s @ values / (times_s @ times_s)
    doubt = 3 * (values - slope * times_s).std() / np.sqrt(times_s @ times_s)
    return float(slope - doubt), float(slope + doubt)
