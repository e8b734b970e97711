"""Drivers and their calibration."""

import json
import os
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from rmdd_common.digest import sha256_of
from rmdd_common.errors import InputError
from rmdd_common.paths import home
from rmdd_monitor.names import clean_name, name_key
from rmdd_monitor.store.database import Database, database_path, transaction


@dataclass(frozen=True)
class Driver:
    id: int
    name: str
    baseline: dict[str, float]
    learned_at: float | None


def all_drivers(database: Database) -> list[Driver]:
    return _select(database, "ORDER BY key")


def find_driver(database: Database, name: str) -> Driver | None:
    return next(iter(_select(database, "WHERE key = ?", name_key(name))), None)


def require_driver(database: Database, name: str) -> Driver:
    if driver := find_driver(database, name):
        return driver
    raise InputError(f"{database_path()}: no driver is named {name!r}; see `rmdd drivers list`")


def enrol(database: Database, name: str) -> int | None:
    """The driver's id, after adding them if they are new; None for no name."""
    key = name_key(name)
    if not key:
        return None
    if known := database.execute("SELECT id FROM drivers WHERE key = ?", [key]).fetchone():
        return known[0]
    added = database.execute("INSERT INTO drivers VALUES (NULL, ?, ?)", [clean_name(name), key])
    return added.lastrowid


def save_baseline(database: Database, name: str, baseline: Mapping[str, float]) -> None:
    database.execute(
        "REPLACE INTO calibrations SELECT id, ?, ? FROM drivers WHERE key = ?",
        [json.dumps(dict(baseline)), time.time(), name_key(name)],
    )


def note_copy(database: Database, path: Path, names: Iterable[str]) -> None:
    """Remember a file that names drivers, if it lies where forgetting them must reach."""
    if path.is_file() and path.resolve().is_relative_to(home().resolve()):
        inside, digest = path.resolve().relative_to(home().resolve()), sha256_of(path)
        database.executemany(
            "REPLACE INTO copies SELECT id, ?, ? FROM drivers WHERE key = ?",
            [(bytes(inside), digest, name_key(name)) for name in set(names)],
        )


def forget(database: Database, driver: Driver) -> list[Path]:
    """Erase a driver, their calibration and their trips. Returns the files that were removed."""
    removed = []
    with transaction(database):
        copies = database.execute("SELECT path, sha256 FROM copies WHERE driver = ?", [driver.id])
        for inside, digest in copies.fetchall():
            path = home() / os.fsdecode(inside)
            if path.is_file() and sha256_of(path) == digest:
                path.unlink()
                removed.append(path)
                database.execute("DELETE FROM copies WHERE path = ?", [inside])
        database.execute(
            "INSERT OR IGNORE INTO forgotten_trips SELECT id FROM trips WHERE driver = ?",
            [driver.id],
        )
        database.execute("DELETE FROM drivers WHERE id = ?", [driver.id])
    scrub(database)
    return removed


def scrub(database: Database) -> None:
    """Clear deleted text from index pages and from the write-ahead log."""
    database.execute("VACUUM")
    if database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise InputError(
            f"{database_path()}: another program is reading it, so old pages remain; "
            "close that program and run this command again"
        )


def _select(database: Database, clause: str, *values: object) -> list[Driver]:
    rows = database.execute(
        "SELECT id, name, baseline, learned_at FROM drivers "
        f"LEFT JOIN calibrations ON driver = id {clause}",
        values,
    )
    return [Driver(key, name, json.loads(baseline or "{}"), at) for key, name, baseline, at in rows]
