"""Durations in seconds, for logic that must agree at any frame rate."""

from math import inf

from rmdd_common.readings import Event


def ramp(value: float, zero_at: float, one_at: float) -> float:
    """0 up to `zero_at`, 1 from `one_at`, and linear between. Either may be the greater."""
    return min(max((value - zero_at) / (one_at - zero_at), 0.0), 1.0)


class Stretch:
    """How long a condition has held, bridging lapses of up to `gap_s`."""

    def __init__(self, gap_s: float) -> None:
        self._gap_s = gap_s
        self.start_s: float | None = None
        self.end_s = -inf

    def update(self, time_s: float, holds: bool) -> None:
        if holds:
            self.end_s = time_s
            if self.start_s is None:
                self.start_s = time_s
        elif time_s - self.end_s > self._gap_s:
            self.reset()

    def reset(self) -> None:
        self.start_s = None

    @property
    def duration_s(self) -> float:
        return 0.0 if self.start_s is None else self.end_s - self.start_s

    def events(self, kind: str, min_s: float) -> tuple[Event, ...]:
        """The stretch as an event, once it has lasted `min_s`."""
        if self.start_s is None or self.duration_s < min_s:
            return ()
        return (Event(kind, self.start_s, self.end_s),)


class RateLimit:
    """Thins a stream to a mean rate, and passes whole one that is already at that rate."""

    def __init__(self, rate_hz: float) -> None:
        self._period_s = 1 / rate_hz
        self._due_s = -inf

    def admits(self, time_s: float) -> bool:
        if time_s < self._due_s - self._period_s:
            return False
        self._due_s = max(self._due_s, time_s) + self._period_s
        return True
