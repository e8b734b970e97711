"""A trip as it is stored, carried to the office and reported."""

from datetime import datetime, timedelta, timezone
from typing import Annotated, Literal

import msgspec

from rmdd_common.causes import BRANCHES
from rmdd_common.windows import Window

_MAX_TRIP_S = 366 * 86_400
Seconds = Annotated[float, msgspec.Meta(ge=0, le=_MAX_TRIP_S)]
"""From the trip's start."""
Moment = Annotated[float, msgspec.Meta(ge=0, le=2**33)]
"""Unix time."""
Word = Annotated[str, msgspec.Meta(pattern=r"^[\w-]{1,64}$")]

SHORT_ID = 8
"""How much of a trip's id is shown."""

GAP_S = 2.5  # windows further apart than this mean that fusion was not running
_MIN_BLIND_S = 1.0
STOPPED = "monitoring was not running"


class AlertSpan(msgspec.Struct):
    id: str
    cause: Word
    level: Literal["notice", "warning", "critical"]
    start_s: Seconds
    end_s: Seconds
    detail: str = ""
    is_false: bool = False
    marked_at: Moment = 0.0


class EventSpan(msgspec.Struct):
    kind: Word
    start_s: Seconds
    end_s: Seconds


class BlindSpan(msgspec.Struct):
    branch: Word
    reason: str
    start_s: Seconds
    end_s: Seconds


class TripRecord(msgspec.Struct):
    id: Word
    driver: str = ""
    assigned_at: Moment = 0.0
    vehicle: str = ""
    started_at: Moment = 0.0
    utc_offset_s: Annotated[int, msgspec.Meta(ge=-86_399, le=86_399)] = 0
    duration_s: Seconds = 0.0
    available_s: dict[str, Seconds] = {}
    """How long each branch was available."""
    alerts: list[AlertSpan] = []
    events: list[EventSpan] = []
    blind: list[BlindSpan] = []

    @property
    def start(self) -> datetime:
        """In the vehicle's own time zone."""
        zone = timezone(timedelta(seconds=self.utc_offset_s))
        return datetime.fromtimestamp(self.started_at, zone)

    def start_at(self, moment: float) -> None:
        """Date the trip, in this computer's time zone."""
        self.started_at = max(moment, 0.0)
        offset = datetime.fromtimestamp(self.started_at).astimezone().utcoffset()
        self.utc_offset_s = round(offset.total_seconds()) if offset else 0

    def blind_s(self, branch: str = "face") -> float:
        return max(round(self.duration_s - self.available_s.get(branch, 0.0), 3), 0.0)

    def blind_share(self, branch: str = "face") -> float:
        return self.blind_s(branch) / (self.duration_s or 1)


class TripBuilder:
    """Grows a record from windows. `origin_s` is the windows' time at which the trip began."""

    def __init__(self, record: TripRecord, origin_s: float) -> None:
        self.record = record
        self.origin_s = origin_s
        self._alerts: dict[tuple[str, float], AlertSpan] = {}
        self._events: dict[tuple[str, float], EventSpan] = {}
        self._blind: dict[tuple[str, float], BlindSpan] = {}
        self._blind_now: dict[str, BlindSpan] = {}

    def add(self, window: Window) -> bool:
        """Take in a window, unless it is older than the last."""
        before_s, time_s = self.record.duration_s, window.time_s - self.origin_s
        if not (before_s < time_s < _MAX_TRIP_S or time_s == before_s == 0):
            return False
        self.record.duration_s = time_s
        self._note_availability(window, before_s, time_s)
        for alert in window.alerts:
            start_s = self._place(alert.time_s)
            self._alerts[alert.cause, start_s] = AlertSpan(
                alert.id,
                alert.cause,
                alert.level,  # type: ignore[arg-type]
                start_s,
                self._place(window.time_s),
                alert.detail,
            )
        for reading in window.readings:
            for event in reading.events:
                span = EventSpan(event.kind, self._place(event.start_s), self._place(event.end_s))
                self._events[span.kind, span.start_s] = span
        return True

    def build(self) -> TripRecord:
        """The record, with the spans that began or grew since `clear`."""
        return msgspec.structs.replace(
            self.record,
            alerts=list(self._alerts.values()),
            events=list(self._events.values()),
            blind=list(self._blind.values()),
        )

    def clear(self) -> None:
        self._alerts, self._events, self._blind = {}, {}, {}

    def _place(self, time_s: float) -> float:
        since_s = time_s - self.origin_s
        return round(min(since_s, self.record.duration_s), 3) if since_s > 0 else 0.0

    def _note_availability(self, window: Window, before_s: float, time_s: float) -> None:
        readings = {reading.branch: reading for reading in window.readings}
        stopped = time_s - before_s > GAP_S
        available_s = self.record.available_s
        for branch in BRANCHES:
            reading = readings.get(branch)
            if reading and reading.available and not stopped:
                available_s[branch] = available_s.get(branch, 0.0) + time_s - before_s
                self._blind_now.pop(branch, None)
                continue
            reason = STOPPED if stopped else reading.reason if reading else "not running"
            span = self._blind_now.get(branch)
            if span and span.reason != reason and span.end_s - span.start_s < _MIN_BLIND_S:
                span.reason = reason  # a blindness whose reason flickers is still one blindness
            elif not span or span.reason != reason:
                span = self._blind_now[branch] = BlindSpan(branch, reason, round(before_s, 3), 0)
            span.end_s = round(time_s, 3)
            if span.end_s - span.start_s >= _MIN_BLIND_S:
                self._blind[branch, span.start_s] = span
