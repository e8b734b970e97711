"""The two crops that the network sees, in training as in use: the scene, and the driver's head."""

from dataclasses import dataclass
from functools import cached_property
from math import cos, radians, sin

import cv2
import numpy as np
from numpy.typing import NDArray

from rmdd_vision import boxes
from rmdd_vision.boxes import Box

Grey = NDArray[np.uint8]

WIDTH, HEIGHT = 256, 192
STRIDE = 8
"""Pixels to a cell of the heat maps."""

_MAX_STRETCH = 4 / 3
_CLOSE_UP_HEADS = 3.4  # the close-up's width: room for a hand at either ear
_CLOSE_UP_DROP = 0.25  # its centre is about at the mouth


@dataclass(frozen=True)
class Crop:
    """A rectangle of a picture, by its centre and size in pixels."""

    x: float
    y: float
    width: float
    height: float
    mirror: bool = False
    angle_deg: float = 0.0

    @cached_property
    def matrix(self) -> NDArray[np.float64]:
        """From the picture's coordinates to the crop's."""
        c, s = cos(radians(self.angle_deg)), sin(radians(self.angle_deg))
        scale = [[(-WIDTH if self.mirror else WIDTH) / self.width], [HEIGHT / self.height]]
        linear = np.array([[c, s], [-s, c]]) * scale
        return np.column_stack([linear, (WIDTH / 2, HEIGHT / 2) - linear @ (self.x, self.y)])

    @cached_property
    def inverse(self) -> NDArray[np.float64]:
        return cv2.invertAffineTransform(self.matrix)

    def cut(self, grey: Grey) -> Grey:
        """The crop's pixels; black where it leaves the picture."""
        matrix = self.matrix.copy()
        matrix[:, 2] += matrix[:, :2].sum(axis=1) / 2 - 0.5  # OpenCV counts from pixel centres
        while np.abs(matrix[:, :2]).sum(axis=1).min() < 0.5 and min(grey.shape) > 1:
            grey = cv2.pyrDown(grey)  # bilinear sampling alone would drop a thin cigarette
            matrix[:, :2] *= 2
        return cv2.warpAffine(grey, matrix, (WIDTH, HEIGHT))

    def to_crop(self, box: Box) -> Box:
        return _moved(box, self.matrix, WIDTH / self.width, HEIGHT / self.height)

    def to_picture(self, box: Box) -> Box:
        return _moved(box, self.inverse, self.width / WIDTH, self.height / HEIGHT)


def _moved(box: Box, matrix: NDArray[np.float64], x_scale: float, y_scale: float) -> Box:
    """A turn moves the box's centre, and leaves it upright."""
    x, y = (matrix @ (*boxes.centre(box), 1)).tolist()
    return boxes.around(x, y, (box[2] - box[0]) * x_scale, (box[3] - box[1]) * y_scale)


def scene(grey: Grey, mirror: bool = False) -> Crop:
    """The whole picture: stretched a little to fit, and padded beyond that."""
    height, width = grey.shape
    return Crop(
        width / 2,
        height / 2,
        max(width, height * WIDTH / HEIGHT / _MAX_STRETCH),
        max(height, width * HEIGHT / WIDTH / _MAX_STRETCH),
        mirror,
    )


def close_up(head: Box, mirror: bool = False) -> Crop:
    (x, y), side = boxes.centre(head), max(boxes.size(head), 4.0)
    width = _CLOSE_UP_HEADS * side
    return Crop(x, y + _CLOSE_UP_DROP * side, width, width * HEIGHT / WIDTH, mirror)


def network_input(pixels: Grey) -> NDArray[np.float32]:
    """Contrast is evened out, so that night, glare and infrared look more alike."""
    even = cv2.createCLAHE(2.5, (2, 2)).apply(pixels)
    return (even[None].astype(np.float32) - 110) / 64
