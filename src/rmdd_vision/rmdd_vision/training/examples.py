"""Decoded training pictures, each with what its labels and the teacher say of it."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from math import dist
from pathlib import Path

import cv2
import msgspec
import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from rmdd_common.errors import InputError
from rmdd_common.inputs import Picture
from rmdd_vision import boxes
from rmdd_vision.boxes import Box
from rmdd_vision.crops import Grey
from rmdd_vision.datasets import EYE, Sample
from rmdd_vision.labels import HEAD, OBJECTS, SIDE, object_of
from rmdd_vision.training.hands import Hand
from rmdd_vision.training.teacher import Marks, Teacher

_LONGER_SIDE = 640
_MOST_PICTURES = 40_000
_FACE_POINTS = (0, 2, 5, 9, 10)  # MediaPipe Pose's nose, eyes and mouth
_INDEX_FINGERS = {"left_hand": 19, "right_hand": 20}


@dataclass
class Example:
    """Boxes are in pixels of `grey`."""

    sample: Sample
    grey: Grey
    body: Grey | None = None
    head: Box | None = None
    """The driver's; a guess from the same person's other pictures if `found` has no head."""
    mouth: Box | None = None
    found: list[tuple[str, Box]] = field(default_factory=list)
    """By heat map."""
    bare_hand: Box | None = None
    """An empty hand near the face."""
    hands: list[Hand] = field(default_factory=list)
    """The one that holds the object, or else the one nearest the face, comes first."""

    @property
    def held(self) -> Box | None:
        """The box of the object that the label speaks of."""
        return next((box for name, box in self.found if name == object_of(self.sample.label)), None)


def _key_of(picture: Picture) -> str:
    return hashlib.sha256(picture[::4, ::4].tobytes()).hexdigest()


def load_examples(samples: Sequence[Sample], cache: Path) -> list[Example]:
    """`cache` keeps the teacher's marks for a run that is resumed."""
    known = {}
    if cache.exists():
        known = msgspec.msgpack.decode(cache.read_bytes(), type=dict[str, Marks])
    examples: list[Example] = []
    with closing(Teacher()) as teacher:
        for sample in tqdm(samples, "reading", unit="file", mininterval=2, disable=None):
            side = sample.view == SIDE
            hands = not side and sample.label != "smoking"
            for picture in sample.pictures():
                if len(examples) == _MOST_PICTURES:
                    raise InputError(
                        f"{sample.path}: the set has over {_MOST_PICTURES} pictures, "
                        "which are all held in memory; use fewer or shorter clips"
                    )
                if (key := _key_of(picture)) not in known:
                    known[key] = teacher.mark(picture, side, hands)
                examples.append(_example(sample, picture, known[key]))
    partial = cache.with_suffix(".part")
    partial.write_bytes(msgspec.msgpack.encode(known))
    partial.replace(cache)
    _guess_missing_heads(examples)
    return examples


def _example(sample: Sample, picture: Picture, marks: Marks) -> Example:
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    if (scale := _LONGER_SIDE / max(grey.shape)) < 1:
        grey = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    height, width = grey.shape
    example = Example(sample, grey)
    if marks.body:
        example.body = cv2.imdecode(np.frombuffer(marks.body, np.uint8), cv2.IMREAD_GRAYSCALE)
    drawn = [(box.label, boxes.scaled(box.box, width, height)) for box in sample.boxes or ()]
    example.found = [(name, box) for name, box in drawn if name in OBJECTS]
    pose = np.array(marks.pose).reshape(-1, 3) * (width, height, 1)
    _place_heads(example, marks, drawn, pose)
    if len(pose) and example.head:
        _place_arms(example, example.head, pose)
    elif marks.hands and example.head:
        head = example.head
        example.hands = [Hand(grey, np.reshape(h, (-1, 2)) * (width, height)) for h in marks.hands]
        hands = [(*hand.points.min(axis=0), *hand.points.max(axis=0)) for hand in example.hands]
        example.hands.sort(
            key=lambda hand: np.hypot(*(hand.points[9] - boxes.centre(example.held or head)))
        )
        _place_hand(example, head, min(hands, key=lambda hand: boxes.distance(hand, head)))
    return example


def _place_heads(
    example: Example, marks: Marks, drawn: list[tuple[str, Box]], pose: NDArray[np.float64]
) -> None:
    height, width = example.grey.shape
    mouths = {
        boxes.scaled(face, width, height): boxes.around(face[4] * width, face[5] * height, 2, 2)
        for face in marks.faces
    }
    heads = list(mouths)
    eyes = [boxes.centre(box) for name, box in drawn if name == EYE]
    if not heads and len(eyes) == 2:
        (x, y), side = np.mean(eyes, axis=0), 2.3 * dist(eyes[0], eyes[1])
        heads = [boxes.around(x, y + 0.22 * side, side, side)]
    if not heads and len(pose):
        x, y, _ = pose[list(_FACE_POINTS)].mean(axis=0)
        side = max(1.8 * np.hypot(*(pose[[7, 8], :2] - (x, y)).T).max(), 0.18 * height)
        heads = [boxes.around(x, y, side, side)]
    if not heads:
        faces = [box for name, box in drawn if name == HEAD]
        heads = [boxes.around(*boxes.centre(f), boxes.size(f), boxes.size(f)) for f in faces]
    if held := example.held:
        example.head = min(
            heads, key=lambda h: boxes.distance(h, held) / boxes.size(h), default=None
        )
    else:
        example.head = max(heads, key=boxes.area, default=None)
    example.mouth = mouths.get(example.head or ())
    example.found += [(HEAD, head) for head in heads]


def _place_arms(example: Example, head: Box, pose: NDArray[np.float64]) -> None:
    side = 0.8 * boxes.size(head)
    hands = {
        name: boxes.around(pose[point, 0], pose[point, 1], side, side)
        for name, point in _INDEX_FINGERS.items()
        if pose[point, 2] > 0.6
    }
    example.found += hands.items()
    label = example.sample.label
    hand = hands.get(f"{label.rpartition('_')[2]}_hand")
    if label == "drinking" and hands:
        hand = min(hands.values(), key=lambda box: boxes.distance(box, head))
    if hand and (label.startswith("texting") or boxes.distance(hand, head) < 1.3 * side):
        _place_hand(example, head, hand)


def _place_hand(example: Example, head: Box, hand: Box) -> None:
    """Where nobody drew the object, the hand that must hold it stands in."""
    name = object_of(example.sample.label)
    near = boxes.distance(hand, head) < 1.3 * boxes.size(head)
    if not name:
        example.bare_hand = hand if near else None
    elif not example.held and name != "smoking" and (near or "texting" in example.sample.label):
        if name == "drinking" and (mouth := example.mouth):
            hand = (*map(min, hand[:2], mouth[:2]), *map(max, hand[2:], mouth[2:]))
        example.found.append((name, hand))


def _guess_missing_heads(examples: list[Example]) -> None:
    seen = defaultdict(list)
    for example in examples:
        if example.head and example.sample.view == SIDE:
            seen[example.sample.subject, example.grey.shape].append(example.head)
    usual = {key: tuple(np.median(heads, axis=0)) for key, heads in seen.items()}
    for example in examples:
        if example.sample.view == SIDE:
            example.head = example.head or usual.get((example.sample.subject, example.grey.shape))
