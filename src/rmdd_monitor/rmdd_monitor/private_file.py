"""Writes a report or an export: whole or not at all, and readable by the user alone."""

import os
import tempfile
from pathlib import Path

from rmdd_common.errors import InputError

_STORES = (b"SQLite format 3", b"\x89MCAP")


def write_private(path: Path, content: bytes) -> None:
    if path.is_dir():
        raise InputError(f"{path}: this is a folder; name a file to write")
    if path.exists() and not path.is_file():
        path.write_bytes(content)  # a pipe or a terminal
        return
    if path.exists():
        with path.open("rb") as old:
            if old.read(16).startswith(_STORES):
                raise InputError(f"{path}: this is a database or a bag; name another file")
    target = path.resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".rmdd-") as folder:
            draft = Path(folder) / "draft"
            draft.touch(0o600)
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())  # the stick may be pulled out at once
            draft.replace(target)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; write it somewhere else") from None
