"""Whether the MQ-3 has risen: what tells alcohol from any other anomaly."""

from math import expm1, inf, isnan

from rmdd_drunk.model import SoberAir

_SPREADS = 4.0
_RELEASE = 0.75  # of the margin, so that a reading near it does not flicker
_DRIFT_S = 120.0
_FROZEN_S = 600.0
_BRIDGE_S = 5.0
_MAX_STEP_S = 10.0  # one row after a pause must not move the baseline far


def margin_of(air: SoberAir, baseline: float) -> float:
    """How far above `baseline` a reading has risen."""
    return max(air.rise * abs(baseline), _SPREADS * air.spread)


def dropout_level(level: float, spread: float) -> float:
    """Below this the wire is loose, unless clean air itself reads about zero."""
    return 0.1 * level if level > 4 * spread else -inf


class RiseGate:
    """Compares the median of three readings with a baseline that follows drift, within bounds.

    The baseline never falls below the calibrated level, so closing a window is no rise. It never
    climbs more than one margin above it, and stands still from a rise until well after, so
    alcohol is not absorbed however long it stays.
    """

    def __init__(self, air: SoberAir) -> None:
        self._air = air
        self._highest = air.level + margin_of(air, air.level)
        self._baseline = self._last = self._before = air.level
        self._time_s = self._risen_s = -inf
        self._risen = False

    def update(self, time_s: float, value: float) -> bool:
        if isnan(value):
            return self._risen and time_s - self._time_s <= _BRIDGE_S
        median = sorted((self._before, self._last, value))[1]
        step_s = min(time_s - self._time_s, _MAX_STEP_S) if self._time_s > -inf else 0.0
        self._before, self._last, self._time_s = self._last, value, time_s
        margin = margin_of(self._air, self._baseline) * (_RELEASE if self._risen else 1.0)
        self._risen = median > self._baseline + margin
        if self._risen:
            self._risen_s = time_s
        elif median < self._baseline or time_s - self._risen_s > _FROZEN_S:
            moved = self._baseline - expm1(-step_s / _DRIFT_S) * (median - self._baseline)
            self._baseline = min(max(moved, self._air.level), self._highest)
        return self._risen
