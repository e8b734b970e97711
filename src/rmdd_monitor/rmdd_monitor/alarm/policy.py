"""Which sound is due, given the alerts that stand."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from rmdd_common.causes import DEGRADED, LEVELS, NOTICE
from rmdd_common.windows import Alert
from rmdd_monitor.alarm.tunes import TUNES
from rmdd_monitor.params import AlarmParams

_SLOW_CAUSES = ("drowsiness", "alcohol")
_REARM_S = 30.0  # a slow cause that comes and goes chimes no more often than this
_OVERTAKE_S = 0.5  # a heartbeat may arrive this long after an Alert that is newer than it


@dataclass(frozen=True)
class Cue:
    """One playing of a tune."""

    tune: str
    level: str
    start_s: float


class AlarmPolicy:
    """An urgent alert sounds until it ends. A slow one chimes now, and again after a while."""

    def __init__(self, params: AlarmParams, now_s: float) -> None:
        self._params = params
        self._deadline_s = now_s + params.start_timeout_s
        self._standing: dict[str, tuple[Alert, float]] = {}
        self._ended: deque[tuple[str, float]] = deque(maxlen=64)
        self._chimed: dict[tuple[str, str], tuple[str, float]] = {}
        self._cue: Cue | None = None

    def hear_alert(self, alert: Alert, now_s: float) -> None:
        self._deadline_s = now_s + self._params.fusion_timeout_s
        if not alert.active:
            self._standing.pop(alert.id, None)
            self._ended.append((alert.id, alert.time_s))
        elif alert.level in LEVELS and (alert.id, alert.time_s) not in self._ended:
            self._standing.setdefault(alert.id, (alert, now_s))

    def hear_state(self, alerts: Sequence[Alert], now_s: float) -> None:
        """Take fusion's heartbeat, which makes up for any Alert that was missed."""
        self._deadline_s = now_s + self._params.fusion_timeout_s
        listed = {alert.id for alert in alerts}
        self._standing = {
            key: (alert, heard_s)
            for key, (alert, heard_s) in self._standing.items()
            if key in listed or now_s - heard_s < _OVERTAKE_S
        }
        for alert in alerts:
            self.hear_alert(alert, now_s)

    def fusion_silent(self, now_s: float) -> bool:
        return now_s > self._deadline_s

    def cue(self, now_s: float) -> Cue | None:
        """What should be playing. It is the same cue for as long as that sound goes on."""
        alerts = sorted(self._alerts(now_s), key=lambda alert: -LEVELS.index(alert.level))
        urgent = next((alert for alert in alerts if not _is_slow(alert)), None)
        playing = self._cue
        if urgent:
            if not playing or playing.tune != urgent.level:
                self._cue = Cue(urgent.level, urgent.level, now_s)
        elif not playing or TUNES[playing.tune].loop or _is_over(playing, now_s):
            self._cue = self._chime(alerts, now_s)
        return self._cue

    def _alerts(self, now_s: float) -> list[Alert]:
        if not self.fusion_silent(now_s):
            return [alert for alert, _ in self._standing.values()]
        self._standing.clear()  # nothing is left to end them
        name = f"silent from {self._deadline_s}"
        return [Alert(id=name, time_s=now_s, cause=DEGRADED, level=NOTICE, detail="fusion")]

    def _chime(self, alerts: list[Alert], now_s: float) -> Cue | None:
        remind_s = self._params.remind_s
        self._chimed = {k: v for k, v in self._chimed.items() if now_s - v[1] < remind_s}
        for alert in alerts:
            chimed_id, chimed_s = self._chimed.get((alert.cause, alert.detail), (None, -inf))
            if chimed_id != alert.id and now_s - chimed_s >= _REARM_S:
                self._chimed[alert.cause, alert.detail] = (alert.id, now_s)
                tune = "blind" if alert.cause == DEGRADED else f"{alert.level}_chime"
                return Cue(tune, alert.level, now_s)
        return None


def _is_slow(alert: Alert) -> bool:
    return alert.level == NOTICE or (alert.cause in _SLOW_CAUSES and alert.level != LEVELS[-1])


def _is_over(chime: Cue, now_s: float) -> bool:
    return now_s - chime.start_s >= TUNES[chime.tune].opening_s
