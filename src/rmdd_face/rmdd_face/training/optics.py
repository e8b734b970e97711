"""What comes between a face and the model: hair, spectacles, hands, light and a cheap camera."""

from math import cos, sin
from random import choice, gauss, randint, random, uniform

import cv2
import numpy as np

from rmdd_face.crops import Grey
from rmdd_face.training.brush import HEIGHT, WIDTH, XS, YS, Shades, blur, inside, mix, spot


def with_fringe(shades: Shades) -> Shades:
    hair = np.zeros_like(shades)
    lean, reach = gauss(0, 10), uniform(18, 42)
    for _ in range(randint(3, 25)):
        x = uniform(0, WIDTH)
        tip = round(x + lean + gauss(0, 5)), round(reach + gauss(0, 6))
        cv2.line(hair, (round(x), 0), tip, uniform(0.3, 0.9), randint(1, 3))
    return shades * (1 - blur(hair, uniform(0.6, 1.5)))


def behind_lens(shades: Shades, scenery: Shades, opaque: bool) -> Shades:
    """Spectacles, clear, tinted or `opaque`, which mirror `scenery` and the lamps."""
    skin = float(shades.mean())
    half_width = uniform(26, 42)
    half_height = half_width * uniform(0.45, 1.0) if not opaque else uniform(18, 32)
    x = WIDTH / 2 + gauss(0, 7)
    y = HEIGHT / 2 + (uniform(-5, 8) if opaque else uniform(-0.5, 0.98) * half_height)
    power, lean = uniform(2, 4.5), gauss(0, 0.1)
    across, down = abs(XS - x) / half_width, abs(YS - y - lean * (XS - x)) / half_height
    depth = (1 - (across**power + down**power) ** (1 / power)) * half_height
    lens = inside(depth)

    if opaque:
        seen: Shades = skin * uniform(0.03, 0.6) + shades * uniform(0, 0.02)
        seen = seen + scenery ** uniform(1, 3) * skin * uniform(0, 2) * random()
    else:
        clarity = uniform(0.8, 1) if random() < 0.55 else uniform(0.25, 0.8)
        seen = clarity * (shades + scenery * skin * uniform(0, 0.8) * random() ** 3)
        seen += skin * (1 - clarity) * uniform(0, 0.45)
    for _ in range(randint(0, 4) if random() < 0.6 else 0):
        place = WIDTH / 2 + gauss(0, 16), HEIGHT / 2 + gauss(0, 11)
        glare = spot(*place, uniform(0.7, 3.5), 2 ** uniform(-1, 1.8), uniform(1, 4))
        seen = seen + glare * skin * uniform(0.2, 2)
    shades = mix(shades, seen, lens)

    thickness = uniform(0.4, 1.3) if random() < 0.55 else uniform(1.3, 3.2)
    rim = inside(thickness - abs(depth), 1.2)
    if random() < 0.25:  # half rims
        rim *= 1 - uniform(0.5, 1) * inside(YS - y, 6)
    bar = inside(
        thickness - abs(YS - y + half_height * uniform(0.1, 0.6) - gauss(0, 0.2) * (XS - x))
    )
    rim = np.maximum(rim, bar * (1 - lens))
    if random() < 0.35:  # metal, which shines in places
        return mix(shades, skin * (uniform(0.4, 1.3) + np.sin(XS / uniform(3, 15) + y) * 0.6), rim)
    return mix(shades, skin * uniform(0.03, 0.6), rim * uniform(0.6, 1))


def behind_hand(shades: Shades) -> Shades:
    """Four fingers across the middle, at any angle."""
    skin = float(np.median(shades[:24, 28:68])) * uniform(0.6, 1.6)
    turn, girth = gauss(0, 0.7), uniform(4, 7)
    x, y = XS - WIDTH / 2 - gauss(0, 4), YS - HEIGHT / 2 - gauss(0, 4)
    along = (x * cos(turn) + y * sin(turn)) * choice((-1, 1))
    across = (y * cos(turn) - x * sin(turn)) / girth
    rounding = abs(np.cos(np.pi / 2 * (across + 1)))
    tips = uniform(12, 35) + 3 * rounding - abs(across) * uniform(0, 2)
    hand = inside(np.minimum((4 - abs(across)) * girth, tips - along), 2)
    gaps = uniform(0.03, 0.5) * (1 - rounding) ** uniform(1, 3) * inside(along + uniform(0, 40), 15)
    shadow = 1 - uniform(0, 0.7) * blur(hand, 3)
    return mix(shades * shadow, skin * (1 - gaps) * (1 + gauss(0, 0.04) * across), hand)


def filmed(shades: Shades, seen_px: int, columns: int, rows: int) -> Grey:
    """The model's crop of the middle `seen_px`, by a mesh a little off and a poor camera."""
    light = 1 + gauss(0, 0.25) * (XS / WIDTH - 0.5) * 2 + gauss(0, 0.2) * (YS / HEIGHT - 0.5) * 2
    shades = np.maximum(shades * light, 1e-3) ** 2 ** uniform(-0.7, 0.7)
    shades *= 2 ** uniform(-2.4, -0.05) / (float(shades.mean()) + 0.01)

    fineness = 2 ** uniform(-0.95, 0.6)
    scale = fineness * columns / seen_px
    size = round(fineness * columns), round(fineness * rows)
    centre = WIDTH / 2 + gauss(0, 2.6), HEIGHT / 2 + gauss(0, 2.2)
    view = cv2.getRotationMatrix2D(centre, gauss(0, 6), scale * 2 ** gauss(0, 0.13))
    view[0] *= 2 ** gauss(-0.04, 0.1)
    view[:, 2] = np.divide(size, 2) - view[:, :2] @ centre
    shades = blur(shades, uniform(0.3, 0.75) / scale)
    shades = cv2.warpAffine(shades, view, size, borderMode=cv2.BORDER_REPLICATE)
    if random() < 0.3:  # dashboard cameras sharpen hard
        shades = shades + uniform(0.3, 2) * (shades - blur(shades, uniform(0.8, 1.6)))
    noise = np.empty_like(shades)
    cv2.randn(noise, 0, float(shades.mean()) * 0.05 * random() ** 2)
    grey = np.clip((shades + noise) * 255, 0, 255).astype(np.uint8)
    if random() < 0.6:
        quality = [cv2.IMWRITE_JPEG_QUALITY, randint(45, 95)]
        grey = cv2.imdecode(cv2.imencode(".jpg", grey, quality)[1], cv2.IMREAD_GRAYSCALE)
    return cv2.resize(grey, (columns, rows))
