"""Frees the shared memory that killed Fast DDS processes leave behind."""

import fcntl
import time
from contextlib import suppress
from pathlib import Path

_FOLDER = Path("/dev/shm")
_SETTLED_S = 1.0  # a process makes its lock file a moment before it locks it


def remove_stale_segments() -> None:
    """A segment or port is in use while someone holds its `_el` or `_sl` file locked."""
    for lock in _FOLDER.glob("fastrtps_*_[es]l"):
        with suppress(OSError), lock.open("rb") as file:  # locked, gone, or another user's
            if abs(time.time() - lock.stat().st_mtime) > _SETTLED_S:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                name = lock.name[: -len("_el")]
                for stale in (name, f"sem.{name}_mutex", lock.name):
                    (_FOLDER / stale).unlink(missing_ok=True)
