"""Soft-edged drawing on the training canvases."""

import cv2
import numpy as np
from numpy.typing import NDArray

Shades = NDArray[np.float32]
"""Greys from 0 to 1, or anything else that has a value at each pixel or column of a canvas."""

WIDTH, HEIGHT = 96, 72
XS = np.arange(WIDTH, dtype=np.float32)
YS = np.arange(HEIGHT, dtype=np.float32)[:, None]


def blur(shades: Shades, sigma: float) -> Shades:
    return cv2.GaussianBlur(shades, (0, 0), sigma)


def inside(distance: Shades, softness: float = 1.0) -> Shades:
    """1 where `distance` is positive, with a soft edge."""
    return np.clip(distance / softness + 0.5, 0, 1)


def mix(under: Shades | float, over: Shades | float, cover: Shades) -> Shades:
    return under + (over - under) * cover


def spot(x: float, y: float, radius: float, squeeze: float = 1.0, softness: float = 1.0) -> Shades:
    return inside(radius - np.sqrt(((XS - x) / squeeze) ** 2 + (YS - y) ** 2), softness)


def moved(shades: Shades, rows: Shades) -> Shades:
    """Each pixel taken from the given row of its own column."""
    columns = np.broadcast_to(XS, (HEIGHT, WIDTH)).copy()
    return cv2.remap(shades, columns, rows, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
