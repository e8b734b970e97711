"""The manifest of a study: clips, their participants, and the conditions that were staged."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rmdd_common.errors import InputError
from rmdd_common.manifest import Item, read_manifest
from rmdd_common.tables import parse_number

PRIMARY, CALIBRATION, STRESS, SUPPLEMENTARY = ROLES = (
    "primary",
    "calibration",
    "stress",
    "supplementary",
)

_WORDS = {"true": 1, "yes": 1, "dangerous": 1, "false": 0, "no": 0, "safe": 0, "normal": 0}


@dataclass(frozen=True)
class Clip:
    name: str
    """As the manifest lists it."""
    path: Path
    subject: str
    b: bool
    f: bool
    v: bool
    dangerous: bool
    role: str = PRIMARY


def read_study(manifest: Path) -> list[Clip]:
    """The clips of a study that can be evaluated. `p01` and `P01` are one participant."""
    spellings: dict[str, str] = {}
    clips = []
    for item in read_manifest(manifest, ("subject", "b", "f", "v")):
        where = f"{manifest}: {item.column('path')}"
        if not item.column("path") or not item.subject:
            raise InputError(f"{where}: a row lacks its path or its subject; fill it in")
        role = item.column("role").lower() or PRIMARY
        if role not in ROLES:
            raise InputError(f"{where}: no role is named {role!r}; choose {', '.join(ROLES)}")
        b, f, v = (role != CALIBRATION and _flag(item, column, where) for column in "bfv")
        labelled = item.label and role != CALIBRATION
        dangerous = _flag(item, "label", where) if labelled else b or f or v
        subject = spellings.setdefault(item.subject.casefold(), item.subject)
        clips.append(Clip(item.column("path"), item.path, subject, b, f, v, dangerous, role))

    primary = [clip for clip in clips if clip.role == PRIMARY]
    if len(names := participants(primary)) < 2:
        raise InputError(
            f"{manifest}: too few participants with primary clips ({', '.join(names) or 'none'}); "
            "leaving one out needs at least 2"
        )
    if len({clip.dangerous for clip in primary}) < 2:
        lacking = "safe" if primary[0].dangerous else "dangerous"
        raise InputError(f"{manifest}: no primary clip is {lacking}; add some that are")
    return clips


def participants(clips: Sequence[Clip]) -> list[str]:
    return sorted({clip.subject for clip in clips})


def _flag(item: Item, column: str, where: str) -> bool:
    cell = item.column(column)
    word = cell.lower()
    value = _WORDS[word] if word in _WORDS else parse_number(cell, f"{where}: {column}")
    if value not in (0, 1):
        raise InputError(f"{where}: {column} is {cell[:40]!r}; write 0 or 1")
    return value == 1
