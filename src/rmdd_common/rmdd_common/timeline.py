"""Places a source's stamps on the steady clock, whatever the source's clock does."""

from math import inf

_MAX_AGE_S = 0.3  # anything older is blamed on the stamp, not on transport
_MAX_LEAD_S = 0.05
_MAX_REWIND_S = 1.0  # a longer jump back is a clock step; so is standing still for this long


class Timeline:
    """Copes with zero, offset, repeated and stepping stamps."""

    def __init__(self) -> None:
        self.offset_s = 0.0
        """How far the source's clock is behind this computer's; 0 when they agree."""
        self.skipped = 0
        self._stamp_s = -inf
        self._time_s = -inf
        self._advanced_s = -inf

    def place(self, stamp_s: float, wall_s: float, steady_s: float) -> float | None:
        """The steady time of capture, given both clocks at arrival; None to skip the sample."""
        stuck = 0 <= self._stamp_s - stamp_s <= _MAX_REWIND_S
        if not stuck:
            self._advanced_s = steady_s
        elif stamp_s and steady_s - self._advanced_s < _MAX_REWIND_S:
            self.skipped += 1
            return None
        self._stamp_s = stamp_s

        lag_s = wall_s - stamp_s
        if -_MAX_LEAD_S <= lag_s <= _MAX_AGE_S:
            self.offset_s = 0.0
        elif stuck or not 0 <= lag_s - self.offset_s <= _MAX_AGE_S:
            self.offset_s = lag_s
        time_s = steady_s - max(lag_s - self.offset_s, 0.0)
        self._time_s = time_s if time_s > self._time_s else self._time_s + 1e-3
        return self._time_s
