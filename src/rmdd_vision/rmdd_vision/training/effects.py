"""Things painted onto a crop: light, lens, and objects that were never there."""

from math import cos, pi, sin
from random import Random

import cv2
import numpy as np

from rmdd_vision import boxes
from rmdd_vision.boxes import Box
from rmdd_vision.crops import HEIGHT, WIDTH, Grey

_LEVELS = np.linspace(0, 1, 256)
_NOISE = np.random.default_rng(0).standard_normal((2 * HEIGHT, 2 * WIDTH), np.float32)


def blend(under: Grey, over: Grey, mask: Grey) -> Grey:
    share = mask.astype(np.float32) / 255
    return cv2.blendLinear(over, under, share, 1 - share)


def oval(box: Box, grow: float) -> Grey:
    """A soft mask around the box."""
    mask = np.zeros((HEIGHT, WIDTH), np.uint8)
    axes = ((box[2] - box[0]) * grow + 4, (box[3] - box[1]) * grow + 4)
    cv2.ellipse(mask, (boxes.centre(box), axes, 0), 255, -1)
    return cv2.blur(mask, (max(int(boxes.size(box) / 5), 3),) * 2)


def brightness(pixels: Grey, box: Box) -> float:
    x1, y1, x2, y2 = (max(int(value), 0) for value in box)
    patch = pixels[y1:y2, x1:x2]
    return float(patch.mean()) + 5 if patch.size else 110.0


def relight(pixels: Grey, gamma: float, low: float = 0, high: float = 255) -> Grey:
    curve = np.clip(low + (high - low) * _LEVELS**gamma, 0, 255)
    return cv2.LUT(pixels, curve.astype(np.uint8))


def infrared(pixels: Grey, body: Grey, rng: Random) -> Grey:
    """A lamp beside the lens: pale skin and clothes before a dark cab."""
    lit = relight(pixels, rng.uniform(0.5, 1.0), 0, rng.uniform(220, 290))
    return blend(relight(pixels, 1.2, 0, rng.uniform(10, 110)), lit, body)


def camera(pixels: Grey, rng: Random) -> Grey:
    """Exposure, focus, noise and compression."""
    if rng.random() < 0.35:
        scale = rng.uniform(0.4, 0.9)
        small = cv2.resize(pixels, None, fx=scale, fy=scale)
        pixels = cv2.resize(small, (WIDTH, HEIGHT))
    high = rng.uniform(60, 160) if rng.random() < 0.2 else rng.uniform(190, 320)
    pixels = relight(pixels, 2 ** rng.uniform(-0.7, 0.6), rng.uniform(-12, 25), high)
    if rng.random() < 0.3:
        x, y = rng.randrange(WIDTH), rng.randrange(HEIGHT)
        noise = _NOISE[y : y + HEIGHT, x : x + WIDTH] * rng.uniform(1, 5)
        pixels = cv2.add(pixels, noise, dtype=cv2.CV_8U)
    if rng.random() < 0.2:
        packed = cv2.imencode(".jpg", pixels, (cv2.IMWRITE_JPEG_QUALITY, rng.randint(25, 80)))[1]
        pixels = cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE)
    return pixels


def murk(pixels: Grey, rng: Random) -> Grey:
    """A cheap camera at night: dim, and smeared by compression."""
    scale = rng.uniform(0.3, 0.8)
    small = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    small = relight(small, rng.uniform(1, 2), rng.uniform(5, 35), rng.uniform(70, 150))
    packed = cv2.imencode(".jpg", small, (cv2.IMWRITE_JPEG_QUALITY, rng.randint(50, 90)))[1]
    return cv2.resize(cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE), (WIDTH, HEIGHT))


def stick(pixels: Grey, x: float, y: float, head: Box, rng: Random) -> Box:
    """A cigarette from that point, often foreshortened. Away from the lips it is any pale line."""
    side = boxes.size(head)
    angle = rng.uniform(-0.1, 1.1) * pi
    length, half = side * rng.uniform(0.1, 0.48), side * rng.uniform(0.02, 0.034)
    along, across = np.array([cos(angle), sin(angle)]), np.array([-sin(angle), cos(angle)]) * half
    shade = min(brightness(pixels, head) * rng.uniform(1.15, 1.8) + 20, 255)
    joint = rng.uniform(0, 0.35)
    tip = rng.choice((0.4, 0.7, 1.0, 2.0))  # ash, or an ember that glows in infrared
    parts = (
        (0, 1, 0.5, 0.03),
        (0, joint, rng.uniform(0.7, 1), 0),
        (joint, 1, 1, 0),
        (0.9, 1, tip, 0),
    )
    for start, end, tone, drop in parts:  # its shadow, filter, paper and tip
        a, b = ((x, y + drop * side) + along * length * share for share in (start, end))
        corners = np.array([a - across, a + across, b + across, b - across])
        colour = min(shade * tone, 255) * (0.7 if drop else 1)
        cv2.fillConvexPoly(pixels, (corners * 16).astype(np.int32), colour, cv2.LINE_AA, 4)
    extent = np.abs(along) * length + 4 * half
    box = boxes.around(*((x, y) + along * length / 2), *extent)
    pixels[:] = blend(pixels, cv2.GaussianBlur(pixels, (5, 5), rng.uniform(0.4, 1.1)), oval(box, 2))
    return box


def phone(
    pixels: Grey, at: tuple[float, float], shape: tuple[float, float], angle_deg: float, rng: Random
) -> Box:
    """A slab with round corners, a rim, a sheen and perhaps lenses."""
    radius = max(int(min(shape) / 7), 1)
    inner = (max(shape[0] - 2 * radius, 1), max(shape[1] - 2 * radius, 1))
    corners = cv2.boxPoints((at, inner, angle_deg)).astype(np.int32)
    mask = np.zeros_like(pixels)
    cv2.fillConvexPoly(mask, corners, 255)
    cv2.polylines(mask, [corners], True, 255, 2 * radius, cv2.LINE_AA)
    shade = rng.uniform(5, 45) if rng.random() < 0.5 else rng.triangular(40, 240, 70)
    face = cv2.convertScaleAbs(pattern(rng), alpha=rng.uniform(0, 0.25), beta=shade)
    if rng.random() < 0.6:
        for step in range(rng.randint(1, 3)):
            lens = corners[1] + (at - corners[1]) * 0.25 + (corners[0] - corners[1]) * 0.12 * step
            cv2.circle(face, lens.astype(int), radius // 2 + 1, abs(shade - 110), -1, cv2.LINE_AA)
    if rng.random() < 0.4:  # glints of the infrared lamp
        glints = cv2.threshold(pattern(rng), 200, 255, cv2.THRESH_BINARY)[1]
        face = cv2.max(face, glints) if cv2.mean(glints, mask)[0] < 50 else face
    rim = cv2.subtract(mask, cv2.erode(mask, np.ones((3, 3), np.uint8)))
    face = blend(face, np.full_like(face, rng.randint(20, 250)), rim)
    pixels[:] = blend(pixels, cv2.GaussianBlur(face, (3, 3), 0), cv2.blur(mask, (2, 2)))
    return (*(corners.min(axis=0) - radius).tolist(), *(corners.max(axis=0) + radius).tolist())


def print_on(pixels: Grey, box: Box, rng: Random) -> None:
    """Pale flecks on dark cloth, which are no cigarettes."""
    x, y, grain = rng.randrange(WIDTH), rng.randrange(HEIGHT), rng.randint(3, 10)
    field = _NOISE[y : y + HEIGHT // grain, x : x + WIDTH // rng.randint(3, 10)]
    field = cv2.resize(field, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)
    flecks = np.clip(
        (field - rng.uniform(0.3, 1.3)) * 400, rng.randint(5, 40), rng.randint(90, 240)
    )
    pixels[:] = blend(pixels, flecks.astype(np.uint8), oval(box, 1.0))


def pattern(rng: Random) -> Grey:
    """Noise, blotches or bars: nothing that a cab looks like."""
    x, y = rng.randrange(WIDTH), rng.randrange(HEIGHT)
    rows, columns = (max(int(side ** rng.random()), 1) for side in (HEIGHT, WIDTH))
    levels = _NOISE[y : y + rows, x : x + columns] * rng.uniform(0, 80) + rng.uniform(0, 220)
    how = rng.choice((cv2.INTER_NEAREST, cv2.INTER_CUBIC))
    return cv2.convertScaleAbs(cv2.resize(levels, (WIDTH, HEIGHT), interpolation=how))
