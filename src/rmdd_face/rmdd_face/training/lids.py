"""Gives a photographed eye another opening: by moving its own lids, or by painting it anew.

Open and shut eyes are made the same way, so that the making is no clue to the state.
"""

from random import random, uniform

import cv2
import numpy as np

from rmdd_face.training.brush import HEIGHT, WIDTH, XS, YS, Shades, blur, inside, mix, moved, spot
from rmdd_face.training.canvases import EYE_WIDTH, Canvas


def narrowed(canvas: Canvas, share: float) -> Shades:
    """The eye with its lids drawn together until `share` of the gap is left."""
    upper, lower = (
        np.interp(XS, *lid.T).astype(np.float32) for lid in (canvas.upper, canvas.lower)
    )
    gap = np.maximum(lower - upper, 0)
    rise = uniform(0, 0.45) * (1 - share) * gap
    drop = (1 - share) * gap - rise
    lashes, skin = uniform(1.5, 3.5), uniform(3, 8)
    # The lashes move whole; the skin behind them stretches.
    above = np.clip((YS - upper + lashes + skin) / (skin + drop), 0, 1) * (upper + drop > YS)
    below = np.clip((lower + 2 * skin - YS) / (2 * skin + rise), 0, 1) * (lower - rise < YS)
    rows = YS - above * (drop + 0.08 * gap) + below * (rise + 0.15 * gap)
    lid = (
        inside(upper + drop - lashes - YS, 2)
        * inside(YS - upper + lashes + 2, 3)
        * inside(drop - 1)
    )
    return mix(blur(moved(canvas.shades, rows), 0.6), _bare(canvas, 0.8), lid * uniform(0.2, 1))


def painted(canvas: Canvas, opening: float, iris_x: float) -> Shades:
    """A new eye between the old one's corners, as daylight or infrared would show it."""
    (x1, y1), (x2, y2) = canvas.upper[[0, -1]].tolist()
    trim = uniform(-0.03, 0.18) * (x2 - x1)
    x1, x2, y1 = x1 + trim, x2 - trim, y1 + uniform(-2, 2)
    along = np.clip((XS - x1) / (x2 - x1), 0, 1)
    span = inside(np.minimum(XS - x1, x2 - XS) + uniform(0, 2), uniform(2, 7))
    arch = np.maximum(np.sin(np.pi * along ** uniform(0.8, 1.35)), 0) ** uniform(0.7, 1.2)
    gap = opening * EYE_WIDTH * 1.1
    lower = y1 + (y2 - y1) * along + (uniform(-2.5, 4.5) + 0.2 * gap) * arch
    upper = lower - gap * arch

    shades = _bare(canvas, uniform(0.75, 1.05))
    x, y = (x1 + x2) / 2, float(lower[int(np.clip((x1 + x2) / 2, 0, WIDTH - 1))])
    skin = float(shades[HEIGHT // 2, WIDTH // 2])
    socket = spot(x + uniform(-8, 8), y - uniform(0, 8), uniform(6, 12), uniform(1.4, 2.4), 12)
    shades = shades * (1 - uniform(0, 0.35) * socket)
    for line in (upper - uniform(2.5, 9) * arch**0.5, lower + uniform(3, 8) * arch**0.5):
        if random() < 0.55:  # the lid's crease, and the bag under the eye
            shades *= 1 - uniform(0, 0.35) * span * inside(1 - abs(YS - line), uniform(2, 5))
    if gap:
        squeeze = min((x2 - x1) / EYE_WIDTH + 0.15, 1.0)
        height = y - 0.55 * gap - uniform(-1, 3)
        ball = _eyeball(skin, x + iris_x * (x2 - x1), height, squeeze)
        ball *= 1 - uniform(0.1, 0.6) * np.exp(-abs(YS - upper) / uniform(1.5, 4))
        ball *= 1 - uniform(0, 0.6) * (1 - arch)
        shades = mix(shades, ball, inside(np.minimum(YS - upper, lower - YS)) * (arch > 0))
        shades *= 1 - uniform(-0.15, 0.3) * span * inside(0.7 - abs(YS - lower - 0.7), 1.5)
    # Both rows of lashes lie together on a shut eye, and straight ones hang over it.
    thickness = uniform(0.5, 1.7 if gap else 2.3) * (0.2 + 0.9 * arch ** uniform(0.5, 2))
    thickness *= 1 + uniform(-0.5, 0.6) * (0.5 - along)
    hang = uniform(0, 1) * (1 - min(opening / 0.1, 1.7))
    lashes = inside(thickness - abs(YS - upper - hang * thickness), uniform(1, 4.5))
    if random() < 0.6:  # the lid above them darkens towards its edge
        shades *= 1 - uniform(0, 0.3) * span * np.exp(-abs(YS - upper + 2) / uniform(2, 6))
    ragged = 1 + uniform(0, 0.25) * np.sin(XS * uniform(0.8, 2.5)) * np.sin(XS * uniform(0.1, 0.7))
    return shades * (1 - np.minimum(uniform(0.3, 0.9) * span * ragged * lashes, 0.95))


def _eyeball(skin: float, x: float, y: float, squeeze: float) -> Shades:
    infrared = random() < 0.45  # the white is dull there, and a brown iris nearly as light
    white = skin * (uniform(0.55, 1.0) if infrared else uniform(0.6, 1.4))
    iris = white * (uniform(0.35, 0.9) if infrared else uniform(0.08, 0.55))
    radius = EYE_WIDTH * uniform(0.18, 0.24)
    ball = mix(white, iris, spot(x, y, radius, squeeze, 1.5))
    pupil = skin * (uniform(0.7, 1.2) if infrared and random() < 0.1 else uniform(0.05, 0.35))
    pupil = pupil if infrared else min(pupil, iris)
    ball = mix(ball, pupil, spot(x, y, radius * uniform(0.3, 0.7), squeeze))
    if random() < (0.75 if infrared else 0.4):
        glint = spot(x + uniform(-4, 4), y + uniform(-2, 3), uniform(0.6, 1.8), softness=1.5)
        ball = mix(ball, skin * uniform(0.9, 2), glint)
    return ball


def _bare(canvas: Canvas, tone: float) -> Shades:
    """The canvas with skin where the eye was."""
    hole = np.zeros((HEIGHT, WIDTH), np.float32)
    outline = [np.concatenate([canvas.upper - (0, 1), canvas.lower[::-1]]).round().astype(np.int32)]
    cv2.fillPoly(hole, outline, 1)
    cv2.polylines(hole, outline, True, 1, 9)
    small = cv2.resize(np.dstack([canvas.shades * (1 - hole), 1 - hole]), None, fx=0.25, fy=0.25)
    around = blur(small, 1.6)
    skin = cv2.resize(around[..., 0] / (around[..., 1] + 1e-4), (WIDTH, HEIGHT))
    return mix(canvas.shades, skin * (0.15 + tone), cv2.blur(hole, (5, 5)))
