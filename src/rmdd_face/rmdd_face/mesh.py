"""MediaPipe's face mesh: the bundled one, or that of a Face Landmarker `.task` file."""

import zipfile
import zlib
from dataclasses import dataclass
from functools import cached_property
from math import atan2
from pathlib import Path

import cv2

from rmdd_common.errors import InputError, require_file
from rmdd_common.face_finder import FoundFace
from rmdd_common.tflite_model import TfliteModel, bundled_model
from rmdd_face.crops import Grey, Patch, Points, as_rgb, stretched

_LANDMARKS = 468
_MARGIN = 1.5  # the models expect a quarter of the face's size around it
_DOUBTFUL_LOGITS = -5.5, 0.5
_TASK_MEMBER = "face_landmarks_detector.tflite"


@dataclass(frozen=True)
class Mesh:
    points: Points
    """468 × (x, y, depth), in the picture's pixels."""
    logit: float
    """The model's log-odds that the patch held a face."""

    @cached_property
    def box(self) -> tuple[float, ...]:
        xs, ys = self.points[:, 0], self.points[:, 1]
        return float(xs.min()), float(ys.min()), float(xs.max()), float(ys.max())

    def patch(self) -> Patch:
        """Where to look in the next frame."""
        x1, y1, x2, y2 = self.box
        dx, dy = (self.points[263, :2] - self.points[33, :2]).tolist()
        return Patch((x1 + x2) / 2, (y1 + y2) / 2, _MARGIN * max(x2 - x1, y2 - y1), atan2(dy, dx))


def patch_around(face: FoundFace) -> Patch:
    (x, y), (dx, dy) = face.centre, (face.points[1] - face.points[0]).tolist()
    return Patch(x, y, _MARGIN * face.side, atan2(dy, max(dx, 0.25 * face.side)))


def mesh_file(task: str) -> Path:
    return Path(task).expanduser() if task else bundled_model("face_landmark/face_landmark.tflite")


class MeshModel:
    def __init__(self, task: str = "") -> None:
        path = mesh_file(task)
        self._model = TfliteModel(path, _unpacked(path) if task else None)
        self._equaliser = cv2.createCLAHE(3.0, (3, 3))

    def fit(self, grey: Grey, patch: Patch) -> Mesh:
        side = self._model.width
        crop = patch.cut(grey, side, side)
        middle = slice(side // 4, -side // 4)
        flat, logit, *_ = self._model.run(as_rgb(stretched(crop, crop[middle, middle])))
        if _DOUBTFUL_LOGITS[0] < logit[0] < _DOUBTFUL_LOGITS[1]:
            # Local contrast recovers a face under a fringe or in glare, and invents none.
            again = self._model.run(as_rgb(self._equaliser.apply(crop)))
            flat, logit, *_ = again if again[1][0] > logit[0] else (flat, logit)
        points = flat.reshape(-1, 3)[:_LANDMARKS]
        matrix = patch.matrix(side, side)
        points[:, :2] = points[:, :2] @ matrix[:, :2].T + matrix[:, 2]
        points[:, 2] *= patch.width / side
        return Mesh(points, float(logit[0]))


def _unpacked(path: Path) -> bytes:
    try:
        with zipfile.ZipFile(require_file(path)) as bundle:
            return bundle.read(_TASK_MEMBER)
    except (zipfile.BadZipFile, zlib.error, KeyError):
        raise InputError(
            f"{path}: not a Face Landmarker bundle; name MediaPipe's face_landmarker.task"
        ) from None
