"""Training examples, drawn at random from the canvases."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from math import nan

import cv2
import numpy as np
from numpy.typing import NDArray

from rmdd_common.errors import InputError
from rmdd_common.timing import ramp
from rmdd_face.crops import Grey
from rmdd_face.eyes import COLUMNS, ROWS
from rmdd_face.mouth import SIDE
from rmdd_face.training.brush import Shades
from rmdd_face.training.canvases import EYE_WIDTH, MOUTH_PATCH, Canvas, Canvases
from rmdd_face.training.jaw import opened
from rmdd_face.training.lids import narrowed, painted
from rmdd_face.training.optics import behind_hand, behind_lens, filmed, with_fringe

Example = tuple[Grey, tuple[float, ...]]

_SHUT, _OPEN = 0.05, 0.11  # openings between these get a soft label
_TRACED_SHUT, _TRACED_OPEN = 0.055, 0.15  # the teacher is not trusted between these
_SUNGLASSES, _BARE = 0.3, 0.55  # nor is an eye whose brightness is between these
_SHARP_PX = 20


@dataclass(frozen=True)
class Lesson:
    part: str
    crops: Grey
    targets: NDArray[np.float32]
    """In the order of the fields of `Eye` or `Mouth`; NaN where one is not known."""
    logits: int
    """How many of them, from the first, are probabilities."""
    mirror: tuple[float, ...]
    """What mirroring the crop multiplies them by."""


def eye_lesson(canvases: Canvases, count: int) -> Lesson:
    return Lesson("eyes", *_drawn(_Eyes(canvases).draw, count), 2, (1, 1, 1, -1))


def mouth_lesson(canvases: Canvases, count: int) -> Lesson:
    return Lesson("mouth", *_drawn(_Mouths(canvases).draw, count), 1, (1, 1, 1))


def _drawn(draw: Callable[[], Example], count: int) -> tuple[Grey, NDArray[np.float32]]:
    random.seed(0)
    cv2.setRNGSeed(0)
    crops, targets = zip(*(draw() for _ in range(count)), strict=True)
    return np.array(crops), np.array(targets, np.float32)


def _some(canvases: list[Canvas], kind: str, test: Callable[[Canvas], object]) -> list[Canvas]:
    if chosen := list(filter(test, canvases)):
        return chosen
    raise InputError(f"the pictures show no {kind}; add a manifest with more faces")


class _Eyes:
    def __init__(self, canvases: Canvases) -> None:
        if not canvases.scenery:
            raise InputError("the pictures show nothing around the faces; add some wider views")
        self._scenery = canvases.scenery
        self._shaded = _some(canvases.eyes, "sunglasses", lambda c: c.brightness < _SUNGLASSES)
        self._bare = bare = _some(canvases.eyes, "bare eyes", lambda c: c.brightness > _BARE)
        self._shut = _some(
            bare, "shut eyes", lambda c: c.opening < (0.13 if c.shut else _TRACED_SHUT)
        )
        self._open = _some(bare, "open eyes", lambda c: not c.shut and c.opening > _TRACED_OPEN)
        self._narrow = _some(self._open, "narrow eyes", lambda c: c.opening < 0.22)
        self._wide = _some(
            self._open, "large, open eyes", lambda c: c.opening > 0.2 and c.width >= _SHARP_PX
        )

    def draw(self) -> Example:
        shades, opening, iris_x = self._eye()
        target = ramp(opening, _OPEN, _SHUT), 0.0, opening, iris_x
        scenery = random.choice(self._scenery) / np.float32(255)
        chance = random.random()
        if chance < 0.02:
            shades = scenery
        elif chance < 0.06:
            shades = random.choice(self._shaded).shades
        elif chance < 0.12:
            shades = behind_lens(shades, scenery, opaque=True)
        elif chance < 0.52:
            shades = behind_lens(shades, scenery, opaque=False)
        if random.random() < 0.07:
            shades = with_fringe(shades)
        crop = filmed(shades, 2 * EYE_WIDTH, COLUMNS, ROWS)
        return crop, (nan, 1.0, nan, nan) if chance < 0.12 else target

    def _eye(self) -> tuple[Shades, float, float]:
        chance = random.random()
        if chance < 0.30:
            canvas = random.choice(self._open if chance < 0.17 else self._narrow)
            return canvas.shades, canvas.opening, nan
        if chance < 0.46:
            return random.choice(self._shut).shades, 0.02, nan
        if chance < 0.60:
            canvas = random.choice(self._wide)
            share = 0.0 if random.random() < 0.7 else random.uniform(0.5, 0.9)
            return narrowed(canvas, share), share * canvas.opening, nan
        opening = 0.0 if random.random() < 0.5 else random.triangular(0.08, 0.4, 0.18)
        iris_x = min(max(random.gauss(0, 0.15), -0.33), 0.33)
        shades = painted(random.choice(self._bare), opening, iris_x)
        return shades, opening, iris_x if opening > _OPEN else nan


class _Mouths:
    def __init__(self, canvases: Canvases) -> None:
        self._all = canvases.mouths
        self._shut = _some(self._all, "shut mouths", lambda c: c.opening < 0.05)
        self._wide = _some(self._all, "yawns", lambda c: c.opening > 0.4)

    def draw(self) -> Example:
        chance = random.random()
        if chance < 0.22:
            opening = random.uniform(0.1, 1.0)
            shades, target = opened(random.choice(self._shut), opening), (0.0, opening, nan)
        else:
            canvas = random.choice(self._wide if chance < 0.45 else self._all)
            shades, target = canvas.shades, (0.0, canvas.opening, canvas.width)
        if random.random() < 0.12:
            shades, target = behind_hand(shades), (1.0, nan, nan)
        return filmed(shades, MOUTH_PATCH, SIDE, SIDE), target
