"""Work that need not be done twice, kept under RMDD_HOME/cache. Removing it is always safe."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, TypeVar

import msgspec

from rmdd_common.paths import home

T = TypeVar("T")

FORMAT_VERSION = 1
"""Part of every key, so that no release meets another's entries."""


def entry(shelf: str, *key: Any) -> Path:
    """The JSON file of whatever depends on `key` and on nothing else."""
    digest = hashlib.sha256(msgspec.json.encode([FORMAT_VERSION, *key], order="sorted"))
    folder = home() / "cache" / shelf
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder / f"{digest.hexdigest()}.json"


def load(path: Path, kind: type[T]) -> T | None:
    """None where the entry is absent or damaged."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def save(path: Path, value: Any) -> None:
    with writing(path) as file:
        file.write(msgspec.json.encode(value))


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """The file appears only when it is whole."""
    with TemporaryDirectory(dir=path.parent, prefix=".rmdd-") as folder:
        draft = Path(folder, "draft")
        draft.touch(0o600)
        with draft.open("wb") as file:
            yield file
        draft.replace(path)
