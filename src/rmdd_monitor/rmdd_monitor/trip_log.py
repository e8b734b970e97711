"""Keeps the trip under way, and its driver's calibration, in the database."""

import socket
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from math import isfinite

from rmdd_common.errors import InputError
from rmdd_common.windows import Window
from rmdd_monitor.names import clean_name, name_key
from rmdd_monitor.params import StoreParams
from rmdd_monitor.store import drivers, trips
from rmdd_monitor.store.database import Database, connect, explained, transaction
from rmdd_monitor.trip_record import AlertSpan, TripBuilder, TripRecord

_CORRECTION_S = 120.0  # another name this early corrects a mistake; later, it is another driver
_RESUME_S = 600.0
_LIVE_WAIT_S = 0.5  # a live log that finds the database busy tries again at the next flush


@dataclass(frozen=True)
class _Progress:
    trip: str
    origin_s: float
    last_s: float
    last_index: int

    def is_near(self, time_s: float) -> bool:
        return abs(time_s - self.last_s) < _RESUME_S

    def leads_to(self, window: Window) -> bool:
        """Whether the fusion that sent `window` is the one that was last heard."""
        overlaps = window.time_s <= self.last_s
        return self.is_near(window.time_s) and (overlaps or window.index > self.last_index)


class TripLog:
    """`add` and `learn` only gather; `flush` and `close` write, all or nothing.

    Whatever touches the database raises InputError when it cannot, and keeps what it had gathered.
    A live log names its `graph`, and then carries on the trip that an earlier one left there:
    that of its `run_id` or, for a node started by hand, that of the same fusion process.
    """

    def __init__(self, params: StoreParams, graph: str = "") -> None:
        self.driver = clean_name(params.driver)
        self._vehicle = params.vehicle or socket.gethostname()
        self._run_id = params.run_id
        self._graph = graph and f"{graph} {params.run_id}"
        self._database: Database | None = None
        self._trip: TripBuilder | None = None
        self._progress: _Progress | None = None
        self._learned: dict[str, float] = {}
        self._unsaved = False

    @property
    def trip_id(self) -> str:
        """Empty before the first window."""
        return self._trip.record.id if self._trip else ""

    def stored_baseline(self) -> dict[str, float]:
        """Empty for a new driver, or none."""
        with self._use(write=False) as database:
            driver = drivers.find_driver(database, self.driver)
        return driver.baseline if driver else {}

    def may_resume(self, now_s: float) -> bool:
        """Whether the first window could turn out to belong to an earlier trip and its driver."""
        with self._use(write=False) as database:
            progress = self._stored_progress(database)
        return progress is not None and bool(self._run_id or progress.is_near(now_s))

    def add(self, window: Window, wall_s: float | None = None) -> None:
        """Take the next window. `wall_s` is its Unix time; without it, the trip starts now."""
        if not isfinite(window.time_s):
            return
        if self._trip is None and self._graph and self._progress is None:
            with suppress(InputError):
                self._resume(window)
        if self._trip is None:
            record = TripRecord(uuid.uuid4().hex, vehicle=self._vehicle)
            record.start_at(time.time())
            if self.driver:
                trips.assign(record, self.driver)
            self._trip = TripBuilder(record, window.time_s)
        if self._trip.add(window):
            if wall_s:  # dated afresh each time: a Pi without a battery finds the date late
                self._trip.record.start_at(wall_s - self._trip.record.duration_s)
            origin_s = self._trip.origin_s
            self._progress = _Progress(self.trip_id, origin_s, window.time_s, window.index)
            self._unsaved = True

    def learn(self, baseline: Mapping[str, float]) -> None:
        """Take what the face branch has learned of the present driver."""
        if baseline and all(map(isfinite, baseline.values())):
            self._learned, self._unsaved = dict(baseline), True

    def choose_driver(self, name: str) -> None:
        """Name this trip's driver; or, if it has long had another, start the next trip."""
        name = clean_name(name)
        if name_key(name) == name_key(self.driver):
            return
        if self._trip and self.driver and self._trip.record.duration_s > _CORRECTION_S:
            self.flush()
            self._trip = None
        elif self._trip:
            trips.assign(self._trip.record, name)
        self.driver, self._learned, self._unsaved = name, {}, True

    def mark_false(self, alert_id: str = "") -> AlertSpan:
        """Mark an alert of this trip as false: the latest, if no id is given."""
        self.flush()
        with self._use() as database:
            for trip in trips.load_trips(database, trips.Selection(id=self.trip_id)):
                for alert in reversed(trip.alerts):
                    if alert_id in ("", alert.id):
                        trips.mark(alert, is_false=True)
                        trips.save_trip(database, trip)
                        return alert
        raise InputError(f"this trip has no alert {alert_id}".rstrip())

    def flush(self) -> None:
        if not self._unsaved or not self._trip:
            return
        with self._use() as database:
            if trips.is_forgotten(database, self.trip_id):
                self.driver, self._trip, self._learned = "", None, {}
                return
            trips.save_trip(database, self._trip.build())
            if self._learned:
                drivers.save_baseline(database, self.driver, self._learned)
            if self._graph and (now := self._progress):
                database.execute(
                    "REPLACE INTO progress VALUES (?, ?, ?, ?, ?)",
                    [self._graph, now.trip, now.origin_s, now.last_s, now.last_index],
                )
        self._trip.clear()
        self._learned, self._unsaved = {}, False

    def close(self) -> None:
        try:
            self.flush()
        finally:
            if self._database:
                self._database.close()
                self._database = None

    @contextmanager
    def _use(self, write: bool = True) -> Iterator[Database]:
        try:
            with explained():
                if self._database is None:
                    self._database = connect(_LIVE_WAIT_S) if self._graph else connect()
                with transaction(self._database, write):
                    yield self._database
        except OSError as error:
            raise InputError(f"{error.filename}: {error.strerror}; check RMDD_HOME") from error

    def _stored_progress(self, database: Database) -> _Progress | None:
        row = database.execute("SELECT * FROM progress WHERE graph = ?", [self._graph]).fetchone()
        return row and _Progress(*row[1:])

    def _resume(self, window: Window) -> None:
        with self._use(write=False) as database:
            progress = self._stored_progress(database)
            if progress and (self._run_id or progress.leads_to(window)):
                [record] = trips.load_trips(database, trips.Selection(id=progress.trip))
                self._trip = TripBuilder(record, progress.origin_s)
                self.driver, self._progress = record.driver, progress
