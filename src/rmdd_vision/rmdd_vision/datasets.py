"""Labelled images and clips: a manifest, class folders, or YOLO labels."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from math import isfinite
from pathlib import Path

import yaml

from rmdd_common.errors import InputError
from rmdd_common.inputs import Picture
from rmdd_common.manifest import Item, read_manifest
from rmdd_common.readings import Detection
from rmdd_vision import boxes, stills
from rmdd_vision.labels import BEHAVIORS, FRONT, GROUPS, HEAD, OBJECTS, SIDE, SIDE_ONLY, spelled

EYE = "eye"
_CLIP_SUFFIXES = (".avi", ".mkv", ".mov", ".mp4", ".webm")
_CLIP_RATE_HZ = 2.0
_SAFE = ("yawn", "no_yawn", "normal", "safe_driving")
#: Words in a box's class name. Of the words for one object only the first that a set uses counts:
#: beside `cigarette`, a `smoking` box is the whole person.
_BOX_WORDS = {
    "phone": ("phone", "mobile"),
    "drinking": ("bottle|cup", "drink"),
    "smoking": ("cigar", "smok"),
    HEAD: ("face", "head"),
    EYE: ("eye",),
}


@dataclass(frozen=True)
class Sample:
    path: Path
    label: str
    """A behaviour, or a group of them."""
    subject: str = ""
    view: str = FRONT
    video: str = ""
    weight: float = 1.0
    boxes: tuple[Detection, ...] | None = None
    """None when nobody drew any, as opposed to there being nothing to draw."""

    def pictures(self) -> Iterator[Picture]:
        if self.path.suffix.lower() not in _CLIP_SUFFIXES:
            yield stills.read_still(self.path)[0]
            return
        from rmdd_io.media import read_frames

        yield from (frame.image for frame in read_frames(self.path, _CLIP_RATE_HZ))


def read_samples(sources: Sequence[Path]) -> list[Sample]:
    return [sample for source in sources for sample in _read(source)]


def _read(source: Path) -> list[Sample]:
    if source.suffix.lower() in (".yaml", ".yml") and source.is_file():
        source = source.parent
    if source.is_dir() and not (source / "manifest.csv").is_file():
        suffixes = stills.SUFFIXES + _CLIP_SUFFIXES
        paths = sorted(p for p in source.rglob("[!.]*") if p.suffix.lower() in suffixes)
        items = [Item(path, path.parent.name) for path in paths]
    else:
        items = read_manifest(source)
    if not items:
        raise InputError(f"{source}: holds no images or clips; name a manifest or class folders")
    samples = [_sample(item, source) for item in items]
    # Only a side camera sees the radio or the back seat.
    usual = SIDE if any(s.label in SIDE_ONLY[:2] for s in samples) else FRONT
    return [replace(sample, view=sample.view or usual) for sample in samples]


def _sample(item: Item, source: Path) -> Sample:
    drawn = _drawn(item.path)
    label = spelled(item.label)
    label = "safe" if label in _SAFE else label
    if label not in (*BEHAVIORS, *GROUPS):
        if drawn is None:
            raise InputError(
                f"{source}: {item.path.name} has no YOLO labels, and its label {item.label!r} is "
                f"unknown; use one of {', '.join((*BEHAVIORS, *GROUPS))}"
            )
        label = next((box.label for box in drawn if box.label in OBJECTS), "safe")
    view = item.column("view").lower()
    weight = item.column("weight") or "1"
    if not re.fullmatch(r"\d*\.?\d+", weight) or not float(weight):
        raise InputError(f"{source}: the weight {weight!r} is not a positive number; correct it")
    video = item.column("video") or (item.path.suffix.lower() in _CLIP_SUFFIXES and item.path.name)
    view = view and (SIDE if view == SIDE else FRONT)
    return Sample(item.path, label, item.subject, view, video or "", float(weight), drawn)


def _drawn(image: Path) -> tuple[Detection, ...] | None:
    """The boxes of `…/images/NAME.jpg` are in `…/labels/NAME.txt`; no file means no objects."""
    images = next((folder for folder in image.parents if folder.name == "images"), None)
    if images is None or not (images.parent / "labels").is_dir():
        return None
    path = (images.parent / "labels" / image.relative_to(images)).with_suffix(".txt")
    names = _box_labels(images.parent.resolve())
    found = []
    lines = path.read_text("utf-8-sig", "replace").splitlines() if path.exists() else []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            index, *values = line.split()
            label, numbers = names[int(index)], [float(value) for value in values]
            if len(numbers) < 4 or not all(isfinite(n) and -0.5 <= n <= 1.5 for n in numbers):
                raise ValueError
        except (ValueError, KeyError):
            raise InputError(
                f"{path}: line {number} is not a known class number and x, y, width and height "
                "from 0 to 1; correct it"
            ) from None
        xs, ys = numbers[::2], numbers[1::2]
        outline = (min(xs), min(ys), max(xs), max(ys))
        box = boxes.around(*numbers[:4]) if len(numbers) < 6 else outline
        if label and boxes.area(box):
            found.append(Detection(label, 1.0, box))
    return tuple(found)


@cache
def _box_labels(root: Path) -> dict[int, str]:
    """Our label for each class number; empty for classes that are of no use here."""
    names = _class_names(root)
    labels = dict.fromkeys(names, "")
    for label, patterns in _BOX_WORDS.items():
        matches = ([i for i in names if re.search(word, names[i], re.I)] for word in patterns)
        labels.update(dict.fromkeys(next(filter(None, matches), []), label))
    return labels


def _class_names(root: Path) -> dict[int, str]:
    for folder in (root, root.parent, root / "labels"):
        if (path := folder / "classes.txt").is_file():
            return dict(enumerate(path.read_text("utf-8-sig", "replace").strip().splitlines()))
        if (path := folder / "data.yaml").is_file():
            try:
                names = yaml.safe_load(path.read_bytes())["names"]
                pairs = names.items() if isinstance(names, dict) else enumerate(names)
                return {int(index): str(name) for index, name in pairs}
            except (yaml.YAMLError, KeyError, TypeError, ValueError):
                raise InputError(f"{path}: has no list of class `names`; correct it") from None
    raise InputError(f"{root}: the YOLO labels have no classes.txt or data.yaml; add one")
