"""Upright patches of a grey picture, with their contrast restored."""

from dataclasses import dataclass
from math import cos, sin

import cv2
import numpy as np
from numpy.typing import NDArray

Grey = NDArray[np.uint8]
Points = NDArray[np.float32]


@dataclass(frozen=True)
class Patch:
    """A rectangle of the picture in pixels, turned clockwise by `angle_rad`."""

    x: float
    y: float
    width: float
    angle_rad: float = 0.0
    mirrored: bool = False

    def matrix(self, columns: int, rows: int) -> NDArray[np.float32]:
        """Takes a point of the patch, as sampled on `columns` × `rows`, to the picture."""
        step = self.width / columns
        c, s = step * cos(self.angle_rad), step * sin(self.angle_rad)
        a, b = (-c, -s) if self.mirrored else (c, s)
        u, v = columns / 2, rows / 2
        return np.array(
            [[a, -s, self.x - a * u + s * v], [b, c, self.y - b * u - c * v]], np.float32
        )

    def cut(self, grey: Grey, columns: int, rows: int) -> Grey:
        if self.width > 2 * columns:  # sampling alone would skip pixels, and keep all their noise
            return cv2.resize(self.cut(grey, 2 * columns, 2 * rows), (columns, rows))
        matrix = self.matrix(columns, rows)
        matrix[:, 2] += (matrix[:, 0] + matrix[:, 1] - 1) / 2  # OpenCV counts from pixels' centres
        return cv2.warpAffine(
            grey,
            matrix,
            (columns, rows),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )


def stretched(crop: Grey, sample: Grey) -> Grey:
    """`crop`, with the greys of `sample` spread over the range that daylight would give."""
    mean, deviation = (float(value[0, 0]) for value in cv2.meanStdDev(sample))
    gain = min(max(45 / (deviation + 1), 1.0), 8.0)
    return cv2.addWeighted(crop, gain, crop, 0, max(mean, 120) - gain * mean)


def as_rgb(crop: Grey) -> NDArray[np.float32]:
    """Three equal channels from 0 to 1, as the landmark models take them."""
    return cv2.cvtColor(crop, cv2.COLOR_GRAY2RGB).astype(np.float32) * np.float32(1 / 255)
