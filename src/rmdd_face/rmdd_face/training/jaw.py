"""Opens a photographed mouth: few pictures show a yawn, and fewer still in infrared."""

from random import random, uniform

import numpy as np

from rmdd_face.training.brush import XS, YS, Shades, blur, inside, mix, moved, spot
from rmdd_face.training.canvases import Canvas


def opened(canvas: Canvas, aspect_ratio: float) -> Shades:
    """A shut mouth with its jaw dropped, and teeth, tongue and throat painted in the gap."""
    x1, x2 = canvas.upper[[0, -1], 0].tolist()
    x, half = (x1 + x2) / 2, max(x2 - x1, 8) / 2 * uniform(0.8, 1.05)
    seam = np.interp(XS, *((canvas.upper + canvas.lower) / 2).T).astype(np.float32)
    gap = aspect_ratio * 27 * 1.1  # a mouth is about 27 pixels wide on the canvas
    arch = np.maximum(1 - ((XS - x) / half) ** 2, 0) ** uniform(0.35, 0.7)
    upper, lower = seam - uniform(0.05, 0.3) * gap * arch, seam + 0.8 * gap * arch
    jaw = 0.8 * gap * np.exp(-(((XS - x) / (2.2 * half)) ** 4))
    drop = mix(lower - seam, jaw, np.clip((YS - lower) / (gap + 4), 0, 1))
    lift = (seam - upper) * np.clip(1 - (upper - YS) / 9, 0, 1)
    shades = moved(canvas.shades, YS + np.where(seam < YS, -drop, lift))

    skin = float(np.median(shades[16:56, 28:68]))
    tongue = spot(x + uniform(-3, 3), float(lower.max()), gap * uniform(0.3, 0.8), 1.2, 5)
    inner = mix(skin * uniform(0.03, 0.5), skin * uniform(0.2, 1), tongue)
    if random() < 0.6:
        teeth = inside(upper + uniform(1, 4) * arch - YS)
        inner = mix(inner, skin * uniform(0.6, 1.5), teeth)
    if random() < 0.4:
        inner = mix(inner, skin * uniform(0.5, 1.4), inside(YS - lower + uniform(1, 3) * arch))
    return mix(
        shades, blur(inner, 0.7), inside(np.minimum(YS - upper, lower - YS), 1.5) * (arch > 0)
    )
