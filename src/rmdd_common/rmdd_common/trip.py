"""A trip's result, gathered from its windows. Live runs, files and bags all end here."""

from collections import Counter
from dataclasses import replace
from typing import Any

from rmdd_common.causes import BRANCHES
from rmdd_common.readings import Event
from rmdd_common.windows import Alert, Window


class Trip:
    """Events, alerts and availability, timed from the first window."""

    def __init__(self) -> None:
        self.origin_s: float | None = None
        self.duration_s = 0.0
        self.notes: list[str] = []
        self._windows = 0
        self._available: Counter[str] = Counter()
        self._events: dict[tuple[str, float], Event] = {}
        self._alerts: dict[str, Alert] = {}

    def add(self, window: Window) -> list[Alert]:
        """Take in the next window, and return the alerts that it starts."""
        if self.origin_s is None:
            self.origin_s = window.time_s
        elif window.time_s - self.origin_s <= self.duration_s:
            return []  # a restarted subscriber is sent recent windows again
        origin_s = self.origin_s
        self.duration_s = window.time_s - origin_s
        self._windows += 1
        for reading in window.readings:
            self._available[reading.branch] += reading.available
            for event in reading.events:
                self._events[event.kind, event.start_s] = Event(
                    event.kind, max(event.start_s - origin_s, 0.0), event.end_s - origin_s
                )
        started = [
            replace(alert, time_s=alert.time_s - origin_s)
            for alert in window.alerts
            if alert.id not in self._alerts
        ]
        self._alerts.update((alert.id, alert) for alert in started)
        return started

    @property
    def events(self) -> list[Event]:
        return sorted(self._events.values(), key=lambda event: (event.start_s, event.kind))

    @property
    def alerts(self) -> list[Alert]:
        return list(self._alerts.values())

    @property
    def availability(self) -> dict[str, float]:
        """The share of windows in which each branch was available."""
        return {name: self._available[name] / max(self._windows, 1) for name in BRANCHES}

    def result(self) -> dict[str, Any]:
        """The JSON result of `demo`, `run` and `analyze`."""
        return {
            "duration_s": round(self.duration_s, 2),
            "events": [
                {"kind": e.kind, "start_s": round(e.start_s, 2), "end_s": round(e.end_s, 2)}
                for e in self.events
            ],
            "alerts": [
                {"time_s": round(a.time_s, 2), "level": a.level, "cause": a.cause}
                | ({"detail": a.detail} if a.detail else {})
                for a in self.alerts
            ],
            "availability": {name: round(share, 3) for name, share in self.availability.items()},
            "notes": self.notes,
        }
