"""Finds the recordings in folders, and the files that make up each."""

import hashlib
import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from rmdd_common.digest import sha256_of
from rmdd_io.bag_parts import parts_of

_MEDIA = re.compile(
    r"\.(mp4|m4v|mov|mkv|webm|avi|ts|mts|m2ts|mpe?g|wmv|flv|3gp|ogv|h?26[45]|hevc|mjpe?g"
    r"|wav|flac|mp3|m4a|aac|og[ag]|opus|wma)",
    re.IGNORECASE,
)


def is_one_bag(folder: Path) -> bool:
    """Without metadata.yaml, a bag's folder holds only NAME_0, NAME_1 and so on."""
    if (folder / "metadata.yaml").is_file():
        return True
    names = [re.fullmatch(r"(.+)_(0|[1-9]\d*)(\.\w+){1,2}", part.name) for part in parts_of(folder)]
    stems = {name and name[1] for name in names}
    others = (path for path in folder.iterdir() if path.is_dir() or _is_media(path))
    return len(stems) == 1 and any(n and n[2] == "0" for n in names) and not any(others)


def find_recordings(path: Path, also: Collection[str] = ()) -> Iterator[Path]:
    """Bags, media and files with a suffix in `also`, at any depth, but not hidden ones."""
    seen: set[Path] = set()

    def walk(folder: Path) -> Iterator[Path]:
        if folder.resolve() in seen:  # a link that leads back
            return
        seen.add(folder.resolve())
        if not os.access(folder, os.R_OK | os.X_OK) or is_one_bag(folder):
            yield folder  # one that cannot be listed then fails by itself, and by name
            return
        parts = set(parts_of(folder))
        for child in sorted(folder.iterdir()):
            if child.name.startswith(".") or child.name == "lost+found":
                continue
            if child.is_dir():
                yield from walk(child)
            elif child in parts or _is_media(child) or child.suffix.lower() in also:
                yield child

    return walk(path) if path.is_dir() else iter([path])


def files_of(recording: Path) -> list[Path]:
    return parts_of(recording) if recording.is_dir() else [recording]


def content_hash(recording: Path) -> str:
    """A file's SHA-256 or, for a bag of several, that of their hashes."""
    hashes = [sha256_of(path) for path in files_of(recording)]
    return hashes[0] if len(hashes) == 1 else hashlib.sha256("".join(hashes).encode()).hexdigest()


def shown(text: Path | str) -> str:
    """Fit for JSON, even where a file's name is not UTF-8."""
    return os.fsencode(text).decode(errors="replace")


def _is_media(path: Path) -> bool:
    return bool(_MEDIA.fullmatch(path.suffix))
