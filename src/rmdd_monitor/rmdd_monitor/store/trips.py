"""Trips, with their alerts, events and blind spans."""

import json
import time
from dataclasses import dataclass
from datetime import date

from msgspec.structs import astuple

from rmdd_common.errors import InputError
from rmdd_monitor.names import clean_name, name_key
from rmdd_monitor.store.database import Database, database_path
from rmdd_monitor.store.drivers import enrol
from rmdd_monitor.trip_record import AlertSpan, BlindSpan, EventSpan, TripRecord

_LOCAL_DAY = "date(started_at + utc_offset_s, 'unixepoch')"


@dataclass(frozen=True)
class Selection:
    """Which trips. A field that is None selects all; days are the vehicle's own, inclusive."""

    driver: str | None = None
    """Empty for the unassigned trips."""
    vehicle: str | None = None
    first_day: date | None = None
    last_day: date | None = None
    id: str | None = None


def load_trips(database: Database, selection: Selection, whole: bool = False) -> list[TripRecord]:
    """Oldest first, with their alerts; with `whole`, their events and blind spans too."""
    tests = {
        "coalesce(key, '') = ?": selection.driver and name_key(selection.driver),
        "vehicle = ? COLLATE NOCASE": selection.vehicle and clean_name(selection.vehicle),
        f"{_LOCAL_DAY} >= ?": selection.first_day and selection.first_day.isoformat(),
        f"{_LOCAL_DAY} <= ?": selection.last_day and selection.last_day.isoformat(),
        "trips.id = ?": selection.id,
    }
    given = {test: value for test, value in tests.items() if value is not None}
    rows = database.execute(
        "SELECT number, available_s, trips.id, coalesce(name, ''), assigned_at, vehicle, "
        "started_at, utc_offset_s, duration_s FROM trips LEFT JOIN drivers ON driver = drivers.id "
        f"WHERE {' AND '.join(given) or 'true'} ORDER BY started_at, number",
        list(given.values()),
    )
    trips = []
    for number, available_s, *columns in rows.fetchall():
        trip = TripRecord(*columns)
        trip.available_s = json.loads(available_s)
        trip.alerts = [AlertSpan(*row) for row in _spans(database, "alerts", number)]
        for alert in trip.alerts:
            alert.is_false = bool(alert.is_false)
        if whole:
            trip.events = [EventSpan(*row) for row in _spans(database, "events", number)]
            trip.blind = [BlindSpan(*row) for row in _spans(database, "blind", number)]
        trips.append(trip)
    return trips


def require_trip(database: Database, start_of_id: str) -> TripRecord:
    """The whole trip whose id begins so, or the newest for `last`."""
    if start_of_id == "last":
        rows = database.execute("SELECT id FROM trips ORDER BY started_at DESC LIMIT 1")
    else:
        rows = database.execute("SELECT id FROM trips WHERE instr(id, ?) = 1", [start_of_id])
    matches = rows.fetchall() if start_of_id else []
    if len(matches) != 1:
        cause = "several trips match" if matches else "no trip matches"
        raise InputError(f"{database_path()}: {cause} {start_of_id!r}; see `rmdd trips list`")
    return load_trips(database, Selection(id=matches[0][0]), whole=True)[0]


def is_forgotten(database: Database, trip_id: str) -> bool:
    return any(database.execute("SELECT 1 FROM forgotten_trips WHERE id = ?", [trip_id]))


def save_trip(database: Database, trip: TripRecord) -> None:
    """Merge a trip into what is stored: spans only grow, and the later edit wins."""
    database.execute(
        "INSERT INTO trips VALUES (NULL, ?, NULL, -1, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE "
        "SET (started_at, utc_offset_s, duration_s, available_s) = (excluded.started_at, "
        "excluded.utc_offset_s, excluded.duration_s, excluded.available_s) "
        "WHERE excluded.duration_s > duration_s",
        [
            *(trip.id, clean_name(trip.vehicle), trip.started_at, trip.utc_offset_s),
            *(trip.duration_s, json.dumps(trip.available_s)),
        ],
    )
    number, assigned_at = database.execute(
        "SELECT number, assigned_at FROM trips WHERE id = ?", [trip.id]
    ).fetchone()
    if trip.assigned_at > assigned_at:
        database.execute(
            "UPDATE trips SET driver = ?, assigned_at = ? WHERE number = ?",
            [enrol(database, trip.driver), trip.assigned_at, number],
        )
    database.executemany(
        "INSERT INTO alerts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE "
        "SET end_s = max(end_s, excluded.end_s), marked_at = max(marked_at, excluded.marked_at), "
        "is_false = iif(excluded.marked_at > marked_at, excluded.is_false, is_false) "
        "WHERE excluded.end_s > end_s OR excluded.marked_at > marked_at",
        [(number, *astuple(alert)) for alert in trip.alerts],
    )
    grow = "ON CONFLICT DO UPDATE SET end_s = excluded.end_s WHERE excluded.end_s > end_s"
    database.executemany(
        f"INSERT INTO events VALUES (?, ?, ?, ?) {grow}",
        [(number, *astuple(event)) for event in trip.events],
    )
    database.executemany(
        f"INSERT INTO blind VALUES (?, ?, ?, ?, ?) {grow}",
        [(number, *astuple(span)) for span in trip.blind],
    )


def assign(trip: TripRecord, name: str) -> None:
    trip.driver, trip.assigned_at = clean_name(name), _later_than(trip.assigned_at)


def mark(alert: AlertSpan, is_false: bool) -> None:
    alert.is_false, alert.marked_at = is_false, _later_than(alert.marked_at)


def _later_than(edited_at: float) -> float:
    """Now, unless the clock is behind the one that made the last edit."""
    return max(time.time(), edited_at + 1e-3)


def _spans(database: Database, table: str, number: int) -> list[tuple]:  # type: ignore[type-arg]
    rows = database.execute(f"SELECT * FROM {table} WHERE trip = ? ORDER BY start_s", [number])
    return [row[1:] for row in rows]
