"""Carries trips from vehicles to an office by file, and out to spreadsheets."""

import io
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

import msgspec

from rmdd_common.causes import BRANCHES, LEVELS
from rmdd_common.errors import InputError, require_file
from rmdd_common.tables import write_rows
from rmdd_monitor.private_file import write_private
from rmdd_monitor.store.database import Database, transaction
from rmdd_monitor.store.drivers import Driver, note_copy
from rmdd_monitor.store.trips import is_forgotten, save_trip
from rmdd_monitor.trip_record import TripRecord

FORMAT_VERSION = 1
MAX_BYTES = 256 << 20
_REMEDY = "write it as .json with `rmdd trips export`"


class Profile(msgspec.Struct):
    name: str
    baseline: dict[str, float]


class _Label(msgspec.Struct):
    format: Literal["rmdd-trips"]
    version: int


class Export(_Label, omit_defaults=True):
    trips: list[TripRecord]
    driver: Profile | None = None
    """Only for the driver to read: a calibration belongs to one vehicle's camera."""


def export_json(trips: list[TripRecord], driver: Driver | None = None) -> bytes:
    profile = Profile(driver.name, driver.baseline) if driver else None
    return msgspec.json.encode(Export("rmdd-trips", FORMAT_VERSION, trips, profile)) + b"\n"


def export_csv(trips: Iterable[TripRecord]) -> bytes:
    """One row for each trip. The byte-order mark makes Excel read accents."""
    header = ["trip", "start", "driver", "vehicle", "duration_s", *LEVELS, "marked_false"]
    rows = []
    for trip in trips:
        levels = Counter("false" if alert.is_false else alert.level for alert in trip.alerts)
        about = trip.id, trip.start.isoformat(" ", "seconds"), trip.driver, trip.vehicle
        counts = [levels[level] for level in (*LEVELS, "false")]
        blind_s = [round(trip.blind_s(branch), 1) for branch in BRANCHES]
        rows.append([*about, round(trip.duration_s, 1), *counts, *blind_s])
    text = io.StringIO()
    write_rows(text, header + [f"{branch}_blind_s" for branch in BRANCHES], rows)
    return text.getvalue().encode("utf-8-sig")


def write_export(
    database: Database, out: Path, trips: list[TripRecord], driver: Driver | None = None
) -> None:
    """As a table if `out` ends in .csv, and otherwise whole, as JSON."""
    content = export_csv(trips) if out.suffix.lower() == ".csv" else export_json(trips, driver)
    if len(content) > MAX_BYTES:
        raise InputError(f"{out}: would be over {MAX_BYTES >> 20} MiB; use --from and --to")
    write_private(out, content)
    note_copy(database, out, [driver.name] if driver else (trip.driver for trip in trips))


def read_export(path: Path) -> list[TripRecord]:
    if require_file(path).stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: larger than {MAX_BYTES >> 20} MiB; export fewer days at a time")
    try:
        text = path.read_text("utf-8-sig")
        version = msgspec.json.decode(text, type=_Label).version
        if version != FORMAT_VERSION:
            raise InputError(f"{path}: format version {version} is unknown; upgrade RMDD")
        return msgspec.json.decode(text, type=Export).trips
    except (msgspec.MsgspecError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{path}: not a whole export of trips ({error}); {_REMEDY}") from None


def import_files(database: Database, paths: Sequence[Path]) -> dict[str, int]:
    """Merge every file, or none of them. Returns how many trips met each outcome."""
    outcomes = dict.fromkeys(("added", "updated", "unchanged", "forgotten"), 0)
    with transaction(database):
        for path in paths:
            for trip in read_export(path):
                try:
                    outcomes[_merge(database, trip)] += 1
                except InputError as error:
                    raise InputError(f"{path}: trip {trip.id}: {error}") from None
    return outcomes


def _merge(database: Database, trip: TripRecord) -> str:
    if is_forgotten(database, trip.id):
        return "forgotten"
    known = any(database.execute("SELECT 1 FROM trips WHERE id = ?", [trip.id]))
    changes = database.total_changes
    save_trip(database, trip)
    return "added" if not known else "updated" if database.total_changes > changes else "unchanged"
