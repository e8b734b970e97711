"""Holds each branch's latest reading, and the speed, for as long as they are fresh."""

from collections import Counter
from math import inf, isfinite, nan

from rmdd_common.causes import BRANCHES
from rmdd_common.readings import Event, Reading
from rmdd_fusion.params import FusionParams

NEVER_HEARD = "no input"
STALE = "its messages have stopped"

_MAX_LEAD_S = 0.25
_MAX_SPEED_MPS = 150.0


class Inbox:
    """Impossible, late and future values are counted and dropped: they cannot move the risk."""

    def __init__(self, params: FusionParams) -> None:
        self.rejected: Counter[str] = Counter()
        self._params = params
        self._latest: dict[str, Reading] = {}
        self._events: dict[str, dict[tuple[str, float], Event]] = {name: {} for name in BRANCHES}
        self._speed = (-inf, nan)

    def hold(self, reading: Reading, now_s: float) -> None:
        branch = reading.branch
        shares = (reading.score, *reading.evidence.values(), *reading.support.values())
        previous_s = self._latest[branch].time_s if branch in self._latest else -inf
        if (
            all(0 <= share <= 1 for share in shares)
            and self._timely(branch, reading.time_s, now_s)
            and reading.time_s >= min(previous_s, now_s - _MAX_LEAD_S)
        ):
            self._latest[branch] = reading
            for event in reading.events:
                if isfinite(event.start_s + event.end_s):
                    self._events[branch][event.kind, event.start_s] = event
        else:
            self.rejected[branch] += 1

    def hold_speed(self, speed_mps: float, time_s: float, now_s: float) -> None:
        if abs(speed_mps) <= _MAX_SPEED_MPS and self._timely("speed", time_s, now_s):
            self._speed = (time_s, speed_mps)
        else:
            self.rejected["speed"] += 1

    def speed_mps(self, now_s: float) -> float:
        time_s, speed_mps = self._speed
        return speed_mps if now_s - time_s <= self._params.speed_max_age_s else nan

    def take(self, now_s: float) -> tuple[Reading, ...]:
        """One reading for each branch, with every event heard of since the last call."""
        return tuple(self._take(branch, now_s) for branch in BRANCHES)

    def _take(self, branch: str, now_s: float) -> Reading:
        events, self._events[branch] = tuple(self._events[branch].values()), {}
        held = self._latest.get(branch)
        if held is None or now_s - held.time_s > self._params.max_age_s(branch):
            reason = STALE if held else NEVER_HEARD
            held = Reading(branch=branch, time_s=now_s, available=False, reason=reason)
        return Reading(
            branch=branch,
            time_s=held.time_s,
            score=held.score,
            available=held.available,
            reason=held.reason,
            evidence=held.evidence,
            support=held.support,
            events=events,
        )

    def _timely(self, source: str, time_s: float, now_s: float) -> bool:
        return -_MAX_LEAD_S <= now_s - time_s <= self._params.max_age_s(source)
