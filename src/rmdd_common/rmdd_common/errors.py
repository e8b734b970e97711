"""The error that users are meant to read."""

from pathlib import Path


class InputError(Exception):
    """Bad input. The message is one line that names the file, the cause and the remedy."""


def require_file(path: Path) -> Path:
    """Return the path, or say why it holds nothing to read."""
    if not path.exists():
        raise InputError(f"{path}: no such file; check the path")
    if path.is_dir():
        raise InputError(f"{path}: this is a folder; name a file in it")
    if path.is_file() and path.stat().st_size == 0:
        raise InputError(f"{path}: the file is empty; copy or record it again")
    return path
