"""Labelled utterances, from a manifest or ESD's folders, and their split by speaker."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rmdd_common.errors import InputError
from rmdd_common.manifest import Item, read_manifest
from rmdd_common.splits import subject_folds
from rmdd_voice.emotions import EMOTIONS

TRAIN, VALIDATION, TEST = PARTS = ("train", "validation", "test")

_ESD_MANDARIN = {f"{number:04}" for number in range(1, 11)}
_ESD_PARTS = {"0004": VALIDATION, "0009": VALIDATION, "0005": TEST, "0010": TEST}


def read_corpus(path: Path, required: Sequence[str] = ()) -> list[Item]:
    """A manifest with `path` and `label`, or a folder laid out as SPEAKER/EMOTION/…/*.wav."""
    if path.is_dir() and not (path / "manifest.csv").exists():
        items = _read_folders(path)
    else:
        items = read_manifest(path, ("label", *required))
    items = [replace(item, label=item.label.strip().lower()) for item in items]
    if unknown := sorted({item.label for item in items} - set(EMOTIONS)):
        raise InputError(
            f"{path}: the label {unknown[0]!r} is unknown; "
            f"use {', '.join(EMOTIONS)}, and leave the rest out"
        )
    return items


def _read_folders(folder: Path) -> list[Item]:
    items = []
    for path in sorted(folder.glob("*/*/**/[!.]*.[wW][aA][vV]")):
        speaker, emotion, *_ = path.relative_to(folder).parts
        items.append(Item(path, emotion, speaker))
    if not items:
        raise InputError(
            f"{folder}: holds no manifest.csv and no SPEAKER/EMOTION/*.wav; name a manifest"
        )
    mandarin = [item for item in items if item.subject in _ESD_MANDARIN]
    return mandarin if {item.subject for item in mandarin} == _ESD_MANDARIN else items


def split_by_speaker(items: Sequence[Item]) -> dict[str, list[Item]]:
    """Of each corpus's speakers a fifth test and a fifth validate; ESD's as in the paper."""
    if nameless := [item for item in items if not item.subject]:
        raise InputError(f"{nameless[0].path}: its speaker is not named; fill in `subject`")
    part_of: dict[str, str] = {}
    if {item.subject for item in items} == _ESD_MANDARIN:
        part_of = _ESD_PARTS
    else:
        for corpus in sorted({item.column("corpus") for item in items}):
            speakers = {item.subject for item in items if item.column("corpus") == corpus}
            if len(speakers) >= len(PARTS):
                test, validation, *_ = subject_folds(speakers, 5)
                part_of |= dict.fromkeys(validation, VALIDATION) | dict.fromkeys(test, TEST)
    return {part: [i for i in items if part_of.get(i.subject, TRAIN) == part] for part in PARTS}


def of_corpus(items: Sequence[Item], name: str, source: Path) -> list[Item]:
    if chosen := [item for item in items if item.column("corpus").lower() == name.lower()]:
        return chosen
    raise InputError(f"{source}: no row has {name!r} in its `corpus` column; check the name")
