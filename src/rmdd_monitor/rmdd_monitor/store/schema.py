"""The database's tables. Version N is what the first N migrations make; never edit a past one."""

MIGRATIONS = (
    """
    CREATE TABLE drivers (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL,
        key TEXT NOT NULL UNIQUE
    );
    CREATE TABLE calibrations (
        driver INTEGER PRIMARY KEY REFERENCES drivers ON DELETE CASCADE,
        baseline TEXT NOT NULL,
        learned_at REAL NOT NULL
    );
    CREATE TABLE trips (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        driver INTEGER REFERENCES drivers ON DELETE CASCADE,
        assigned_at REAL NOT NULL,
        vehicle TEXT NOT NULL,
        started_at REAL NOT NULL,
        utc_offset_s INTEGER NOT NULL,
        duration_s REAL NOT NULL,
        available_s TEXT NOT NULL
    );
    CREATE INDEX trips_by_driver ON trips (driver);
    CREATE TABLE alerts (
        trip INTEGER NOT NULL REFERENCES trips ON DELETE CASCADE,
        id TEXT NOT NULL,
        cause TEXT NOT NULL,
        level TEXT NOT NULL,
        start_s REAL NOT NULL,
        end_s REAL NOT NULL,
        detail TEXT NOT NULL,
        is_false INTEGER NOT NULL,
        marked_at REAL NOT NULL,
        PRIMARY KEY (trip, start_s, cause)
    ) WITHOUT ROWID;
    CREATE TABLE events (
        trip INTEGER NOT NULL REFERENCES trips ON DELETE CASCADE,
        kind TEXT NOT NULL,
        start_s REAL NOT NULL,
        end_s REAL NOT NULL,
        PRIMARY KEY (trip, start_s, kind)
    ) WITHOUT ROWID;
    CREATE TABLE blind (
        trip INTEGER NOT NULL REFERENCES trips ON DELETE CASCADE,
        branch TEXT NOT NULL,
        reason TEXT NOT NULL,
        start_s REAL NOT NULL,
        end_s REAL NOT NULL,
        PRIMARY KEY (trip, start_s, branch)
    ) WITHOUT ROWID;

    -- Where each live graph had got to, so that a restarted store node finds its trip.
    CREATE TABLE progress (
        graph TEXT PRIMARY KEY,
        trip TEXT NOT NULL REFERENCES trips (id) ON DELETE CASCADE,
        origin_s REAL NOT NULL,
        last_s REAL NOT NULL,
        last_index INTEGER NOT NULL
    ) WITHOUT ROWID;
    -- The trips of forgotten drivers, so that an old export cannot bring them back.
    CREATE TABLE forgotten_trips (id TEXT PRIMARY KEY) WITHOUT ROWID;
    -- Reports and exports that were written under RMDD_HOME and name a driver.
    CREATE TABLE copies (
        driver INTEGER NOT NULL REFERENCES drivers ON DELETE CASCADE,
        path BLOB NOT NULL,
        sha256 TEXT NOT NULL,
        PRIMARY KEY (driver, path)
    ) WITHOUT ROWID
    """,
)
