"""`rmdd evaluate splits`: the same file, a near duplicate or the same person on two sides."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from rmdd_common import __version__
from rmdd_common.errors import InputError
from rmdd_common.manifest import read_manifest
from rmdd_eval.alignment import Sketch, aligned_likeness
from rmdd_eval.fingerprints import COLOURS, KINDS, MIRROR, PICTURE, Prints, fingerprints
from rmdd_eval.recordings import content_hash, find_recordings, shown
from rmdd_monitor.names import name_key
from rmdd_vision.stills import SUFFIXES

LIKENESS = 0.9
MAX_FILES = 100_000  # every pair is compared

_BLOCK = 1 << 22
_SKETCHES_KEPT = 4096


@dataclass(frozen=True)
class _File:
    path: Path
    split: str
    subject: str = ""

    def described(self) -> dict[str, str]:
        return {"path": shown(self.path), "split": shown(self.split)}


def audit_splits(sources: Sequence[Path], likeness: float = LIKENESS) -> dict[str, Any]:
    if not 0.5 <= likeness <= 1:
        raise InputError(f"--likeness is {likeness}; give a value from 0.5 to 1")
    files, divided_by = _listed(sources)
    if len(files) > MAX_FILES:
        raise InputError(f"{sources[0]}: over {MAX_FILES:,} files, the limit; audit it in parts")
    by_hash: dict[str, list[_File]] = defaultdict(list)
    known: dict[str, dict[str, Prints]] = {}
    unread = []
    for file in tqdm(files, unit="file", disable=None, leave=False):
        digest = content_hash(file.path)
        by_hash[digest].append(file)
        if len(by_hash[digest]) == 1:
            try:
                known[digest] = fingerprints(file.path)
            except InputError as error:
                unread.append(shown(str(error)))

    identical = [
        {"sha256": digest, "files": [file.described() for file in copies]}
        for digest, copies in by_hash.items()
        if len({file.split for file in copies}) > 1
    ]
    near = _near_duplicates(known, by_hash, likeness)
    people = _people_on_two_sides(files)
    return {
        "clean": not (identical or near or people),
        "divided_by": divided_by,
        "splits": Counter(shown(file.split) for file in files),
        "identical": identical,
        "near_duplicates": near,
        "shared_subjects": people,
        "files_without_subject": sum(not file.subject for file in files),
        "compared_by_hash_only": unread,
        "likeness": likeness,
        "version": __version__,
    }


def _listed(sources: Sequence[Path]) -> tuple[list[_File], str]:
    """The files, and what tells their sides apart."""
    if len(sources) > 1:
        files = [_File(f.path, str(s), f.subject) for s in sources for f in _files_of(s)]
        divided_by = "source"
    else:
        files, divided_by = _files_of(sources[0]), "split"
        if not any(file.split for file in files):
            files = [_File(f.path, name_key(f.subject), f.subject) for f in files]
            divided_by = "subject"
        if not any(file.split for file in files):
            raise InputError(
                f"{sources[0]}: names no split or subject; add such a column, or name a manifest "
                "or folder for each split"
            )
    if unplaced := next((file for file in files if not file.split), None):
        raise InputError(f"{sources[0]}: {unplaced.path} has no {divided_by}; give it one")
    if len({file.split for file in files}) < 2:
        raise InputError(f"{sources[0]}: every file has the same {divided_by}; list the other side")
    return files, divided_by


def _files_of(source: Path) -> list[_File]:
    """In a folder with no manifest, the first level of subfolders names the splits."""
    if not source.is_dir() or (source / "manifest.csv").is_file():
        return [_File(i.path, i.column("split").lower(), i.subject) for i in read_manifest(source)]
    paths = list(find_recordings(source, SUFFIXES))
    if not paths:
        raise InputError(f"{source}: holds no pictures, video or sound; name a folder that does")
    return [_File(path, "".join(path.relative_to(source).parent.parts[:1])) for path in paths]


def _near_duplicates(
    known: dict[str, dict[str, Prints]], by_hash: dict[str, list[_File]], likeness: float
) -> list[dict[str, Any]]:
    """Stills that are closest by shape or by colour get a second look, laid over each other."""
    sketch = lru_cache(_SKETCHES_KEPT)(Sketch)
    found: dict[frozenset[_File], tuple[float, _File, _File]] = {}
    for kind in KINDS:
        prints = {digest: kinds[kind] for digest, kinds in known.items() if kind in kinds}
        for closeness, one, other in _closest(prints, by_hash, mirrored=kind == PICTURE):
            value = 0.0 if kind == COLOURS else closeness
            if value < likeness and all(f.path.suffix.lower() in SUFFIXES for f in (one, other)):
                value = aligned_likeness(sketch(one.path), sketch(other.path))
            if value >= likeness:
                found.setdefault(frozenset((one, other)), (value, one, other))
    return [
        {"likeness": round(value, 3), "files": [file.described() for file in files]}
        for value, *files in sorted(found.values(), key=lambda pair: -pair[0])
    ]


def _closest(
    prints: dict[str, Prints], by_hash: dict[str, list[_File]], mirrored: bool
) -> Iterator[tuple[float, _File, _File]]:
    """For each file, the most alike of other content in another split."""
    entries = [
        (number, file, rows)
        for number, (digest, rows) in enumerate(prints.items())
        for file in {file.split: file for file in by_hash[digest]}.values()
    ]
    owner = np.repeat(np.arange(len(entries)), [len(rows) for *_, rows in entries])
    if not len(owner):
        return
    matrix = np.vstack([rows for *_, rows in entries])
    content = np.array([number for number, *_ in entries])[owner]
    split = np.unique([file.split for _, file, _ in entries], return_inverse=True)[1][owner]
    closest: dict[int, tuple[float, int]] = {}
    step = max(_BLOCK // len(matrix), 64)
    for start in range(0, len(matrix), step):
        block = slice(start, start + step)
        alike = matrix[block] @ matrix.T
        if mirrored:
            np.maximum(alike, (matrix[block] * MIRROR) @ matrix.T, out=alike)
        alike *= (split[block, None] != split) & (content[block, None] != content)
        found = zip(owner[block], alike.max(axis=1), owner[alike.argmax(axis=1)], strict=True)
        for one, value, other in found:
            if value > closest.get(one, (0, 0))[0]:
                closest[one] = float(value), other
    for one, (value, other) in closest.items():
        yield value, entries[one][1], entries[other][1]


def _people_on_two_sides(files: Sequence[_File]) -> list[dict[str, Any]]:
    people: dict[str, list[_File]] = defaultdict(list)
    for file in files:
        people[name_key(file.subject)].append(file)
    return [
        {"subject": theirs[0].subject, "splits": Counter(shown(file.split) for file in theirs)}
        for name, theirs in sorted(people.items())
        if name and len({file.split for file in theirs}) > 1
    ]
