"""Finds the faces in one picture, with MediaPipe's full-range BlazeFace."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from rmdd_common.tflite_model import TfliteModel, bundled_model

_STRIDE = 4  # one anchor in the middle of each cell of this many pixels
_MAX_FACES = 6


@dataclass(frozen=True)
class FoundFace:
    score: float
    box: tuple[float, ...]
    """x1, y1, x2, y2 in pixels, from the brows to the chin."""
    points: NDArray[np.float32]
    """x, y of the face's right and left eye, nose, mouth, and right and left ear."""

    @property
    def centre(self) -> tuple[float, float]:
        return (self.box[0] + self.box[2]) / 2, (self.box[1] + self.box[3]) / 2

    @property
    def side(self) -> float:
        return self.box[2] - self.box[0]


def finder_file() -> Path:
    return bundled_model("face_detection/face_detection_full_range_sparse.tflite")


class FaceFinder:
    def __init__(self) -> None:
        self._model = TfliteModel(finder_file())

    def find(self, picture: NDArray[np.uint8], min_score: float = 0.5) -> list[FoundFace]:
        """The faces in a BGR or grey picture, the surest first."""
        side = self._model.width
        scale = max(picture.shape[:2]) / side
        height, width = (max(round(length / scale), 1) for length in picture.shape[:2])
        # Two steps alias little, and take a fraction of INTER_AREA's time at an odd ratio.
        small = cv2.resize(cv2.resize(picture, (2 * width, 2 * height)), (width, height))
        rgb = cv2.cvtColor(small, cv2.COLOR_GRAY2RGB if small.ndim == 2 else cv2.COLOR_BGR2RGB)
        pixels = np.full((side, side, 3), -1, np.float32)
        pixels[:height, :width] = rgb.astype(np.float32) / 127.5 - 1
        offsets, logits = self._model.run(pixels)

        cells = np.flatnonzero(logits > np.log(min_score / (1 - min_score)))
        scores = 1 / (1 + np.exp(-logits[cells]))
        shapes = offsets.reshape(-1, 8, 2)[cells]  # centre, size and six points
        anchors = (np.stack(np.divmod(cells, side // _STRIDE)[::-1], axis=1) + 0.5) * _STRIDE
        shapes[:, [0, *range(2, 8)]] += anchors[:, None]
        return _merged(scores, shapes * scale)


def _merged(scores: NDArray[np.float32], shapes: NDArray[np.float32]) -> list[FoundFace]:
    """Each face as the weighted mean of the anchors that saw it."""
    faces: list[FoundFace] = []
    while len(scores) and len(faces) < _MAX_FACES:
        best = scores.argmax()
        centre, size = shapes[best, :2]
        same = (np.abs(shapes[:, 0] - centre) <= np.abs(size) / 2).all(axis=1)
        mean = np.average(shapes[same], axis=0, weights=scores[same])
        box = (*(mean[0] - mean[1] / 2).tolist(), *(mean[0] + mean[1] / 2).tolist())
        faces.append(FoundFace(float(scores[best]), box, mean[2:]))
        scores, shapes = scores[~same], shapes[~same]
    return faces
