"""Opens the database: private, durable, readable while it is written, and at today's version."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from rmdd_common.errors import InputError
from rmdd_common.paths import home
from rmdd_monitor.store.schema import MIGRATIONS

Database = sqlite3.Connection

_REMEDIES = {
    sqlite3.SQLITE_BUSY: "another program is using it; try again",
    sqlite3.SQLITE_CORRUPT: "restore a copy, or move it away to start afresh",
    sqlite3.SQLITE_NOTADB: "restore a copy, or move it away to start afresh",
}


def database_path() -> Path:
    return home() / "rmdd.sqlite3"


def connect(wait_s: float = 10.0, migrations: Sequence[str] = MIGRATIONS) -> Database:
    path = database_path()
    if not path.exists():
        path.touch(0o600)  # SQLite gives its other files this one's mode
    database = sqlite3.connect(path, timeout=wait_s, isolation_level=None)
    try:
        if _version(database) > len(migrations):
            raise InputError(f"{path}: schema version {_version(database)} is newer; upgrade RMDD")
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
            "PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY"
        )
        if _version(database) < len(migrations):
            _migrate(database, migrations)
    except BaseException:
        database.close()
        raise
    return database


@contextmanager
def explained() -> Iterator[None]:
    """Turn the database's failures into one line for the user."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        remedy = _REMEDIES.get(code, "check the disk's free space and the file's permissions")
        raise InputError(f"{database_path()}: {error}; {remedy}") from error


@contextmanager
def open_database() -> Iterator[Database]:
    with explained(), closing(connect()) as database:
        yield database


@contextmanager
def transaction(database: Database, write: bool = True) -> Iterator[None]:
    """All of the writes or none; or, for a reader, one consistent view."""
    database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
    with database:
        yield


def _version(database: Database) -> int:
    return database.execute("PRAGMA user_version").fetchone()[0]


def _migrate(database: Database, migrations: Sequence[str]) -> None:
    with transaction(database):
        # The version is read again under the lock, and executescript would commit half way.
        for script in migrations[_version(database) :]:
            for statement in script.split(";"):
                database.execute(statement)
        database.execute(f"PRAGMA user_version = {len(migrations)}")
