"""The alerts that stand. Each starts once, and ends after a time without its cause."""

from collections.abc import Iterator

from rmdd_common.causes import LEVEL_OF
from rmdd_common.windows import Alert


class StandingAlerts:
    def __init__(self, release_s: float) -> None:
        self._release_s = release_s
        self._alerts: dict[str, Alert] = {}
        self._seen_s: dict[str, float] = {}

    def __iter__(self) -> Iterator[Alert]:
        return iter(self._alerts.values())

    def start(self, time_s: float, cause: str, subject: str = "", detail: str = "") -> None:
        """Raise the alert unless it stands. `subject` tells apart alerts of one cause."""
        key = f"{cause}:{subject}" if subject else cause
        self._seen_s[key] = time_s
        if key not in self._alerts:
            self._alerts[key] = Alert(
                id=f"{key}@{time_s:.3f}",
                time_s=time_s,
                cause=cause,
                level=LEVEL_OF[cause],
                detail=detail,
            )

    def sustain(self, time_s: float, cause: str) -> None:
        self._seen_s[cause] = time_s

    def release(self, time_s: float) -> None:
        self._alerts = {
            key: alert
            for key, alert in self._alerts.items()
            if time_s - self._seen_s[key] <= self._release_s
        }
