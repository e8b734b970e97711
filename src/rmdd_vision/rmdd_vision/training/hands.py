"""Real hands, cut out along their landmarks, and raised beside other people's heads.

The same hand appears with a painted phone and without, so that the phone is what counts.
"""

from dataclasses import dataclass, replace
from math import atan2, degrees
from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray

from rmdd_vision import boxes
from rmdd_vision.boxes import Box
from rmdd_vision.crops import HEIGHT, WIDTH, Crop, Grey
from rmdd_vision.training import effects

_WRIST, _KNUCKLE = 0, 9
_PALM = [0, 1, 2, 5, 9, 13, 17]
_PALM_TO_HEAD = 0.52


@dataclass(frozen=True)
class Hand:
    grey: Grey
    points: NDArray[np.float64]
    """MediaPipe's 21 landmarks, in pixels."""

    @property
    def palm(self) -> float:
        length, width = (np.hypot(*(self.points[a] - self.points[b])) for a, b in ((0, 9), (5, 17)))
        return float(max(length, 1.3 * width))


def raise_empty(pixels: Grey, hand: Hand, head: Box, rng: Random) -> None:
    """At the cheek, the temple or the mouth."""
    (x, y), side, way = boxes.centre(head), boxes.size(head), rng.choice((-1, 1))
    if rng.random() < 0.35:
        x, y = x + way * rng.uniform(0.35, 0.7) * side, y + rng.uniform(-0.35, 0.45) * side
    else:
        x, y = x + way * rng.uniform(0, 0.3) * side, y + rng.uniform(0.3, 0.8) * side
    level = effects.brightness(pixels, head)
    _paint(pixels, hand, (x, y), side, -way * rng.uniform(-15, 50), level, rng)


def raise_phone(pixels: Grey, hand: Hand, head: Box, calling: bool, rng: Random) -> Box:
    """At the ear, or held up between the driver and the lens. Returns the phone's box."""
    (x, y), side, way = boxes.centre(head), boxes.size(head), rng.choice((-1, 1))
    level = effects.brightness(pixels, head)
    if calling:
        x, y = x + way * rng.uniform(0.35, 0.52) * side, y + rng.uniform(0.05, 0.5) * side
        shape, tilt = (
            (side * rng.uniform(0.1, 0.4), side * rng.uniform(0.7, 0.95)),
            rng.uniform(0, 35),
        )
        grip = (x + way * rng.uniform(0.08, 0.25) * side, y + rng.uniform(0.05, 0.45) * side)
    else:
        x, y = x + way * rng.uniform(0.5, 1.7) * side, y + rng.uniform(0.1, 1.2) * side
        side *= rng.uniform(0.9, 2.1)
        shape, tilt = (
            (side * rng.uniform(0.4, 0.6), side * rng.uniform(0.7, 1)),
            rng.uniform(-30, 30),
        )
        grip = (x + way * rng.uniform(0.15, 0.5) * side, y + rng.uniform(0.25, 0.65) * side)
    box = effects.phone(pixels, (x, y), shape, way * tilt, rng)
    _paint(pixels, hand, grip, side, -way * rng.uniform(-10, 35 if calling else 70), level, rng)
    return box


def _paint(
    pixels: Grey,
    hand: Hand,
    at: tuple[float, float],
    head_side: float,
    lean_deg: float,
    face_level: float,
    rng: Random,
) -> None:
    """The palm's centre goes to `at`, with the fingers up and leaning clockwise."""
    palm = _PALM_TO_HEAD * head_side * rng.uniform(0.85, 1.2)
    scale, mirror = hand.palm / palm, rng.random() < 0.5
    dx, dy = hand.points[_KNUCKLE] - hand.points[_WRIST]
    angle_deg = degrees(atan2(dx, -dy)) + (lean_deg if mirror else -lean_deg)
    x, y = hand.points[_PALM].mean(axis=0)
    crop = Crop(x, y, WIDTH * scale, HEIGHT * scale, mirror, angle_deg)
    x, y = crop.inverse @ (WIDTH - at[0], HEIGHT - at[1], 1)
    crop = replace(crop, x=x, y=y)
    points = cv2.transform(hand.points[None], crop.matrix)[0].astype(np.int32)

    mask = np.zeros_like(pixels)
    finger = max(int(0.22 * palm), 1)
    cv2.fillConvexPoly(mask, cv2.convexHull(points[_PALM]), 255)
    cv2.polylines(mask, [cv2.convexHull(points[_PALM])], True, 255, finger + finger // 3)
    cv2.polylines(mask, list(points[1:].reshape(5, 4, 2)), False, 255, finger)
    skin = crop.cut(hand.grey)
    level = min(face_level * rng.uniform(0.8, 1.45), 235)
    skin = cv2.convertScaleAbs(skin, alpha=level / (cv2.mean(skin, mask)[0] + 5))

    arm = np.zeros_like(pixels)
    elbow = points[_WRIST] + (int(rng.uniform(-1.5, 1.5) * palm), int(3.5 * palm))
    cv2.line(arm, points[_WRIST], elbow, 255, max(int(0.6 * palm), 1))
    sleeve = np.full_like(
        pixels, level * rng.uniform(0.6, 1) if rng.random() < 0.6 else rng.randrange(200)
    )
    pixels[:] = effects.blend(pixels, sleeve, cv2.blur(arm, (finger, finger)))
    pixels[:] = effects.blend(pixels, skin, cv2.blur(mask, (3, 3)))
