"""Eyes and mouths cut from photographs of faces, and traced by a teacher model."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from math import cos, dist, sin
from random import Random

import cv2
import numpy as np

from rmdd_common.errors import InputError
from rmdd_common.face_finder import FaceFinder
from rmdd_common.manifest import Item
from rmdd_face.crops import Grey, Patch, Points
from rmdd_face.eyes import LOWER_LIDS, UPPER_LIDS, eye_patches
from rmdd_face.geometry import mouth_aspect_ratio
from rmdd_face.mesh import MeshModel, patch_around
from rmdd_face.mouth import INNER_LIPS, mouth_patch
from rmdd_face.training.brush import HEIGHT, WIDTH, Shades

EYE_WIDTH = 36
"""In a canvas's pixels, seen from the front. The model sees two eye widths."""
MOUTH_PATCH = 56

_MIN_LOGIT = 5.0
_MAX_DISAGREEMENT = 0.012  # between the two meshes, as a share of the patch
_MIN_EYE_PX = 11
_MIN_FORESHORTENING = 0.45
_BOXED_STATES = {"open_eye": False, "closed_eye": True}
_AROUND_EYES = [228, 229, 230, 231, 448, 449, 450, 451, 27, 28, 257, 258]
_CHEEKS_AND_NOSE = [205, 425, 4, 5, 36, 266, 203, 423]


@dataclass(frozen=True)
class Canvas:
    grey: Grey
    upper: Points
    lower: Points
    """x, y along each lid or lip, from left to right."""
    opening: float
    width: float
    """An eye's in the photograph's pixels; a mouth's over the span of the eyes."""
    shut: bool | None = None
    """As the data set labels the eye, where it does."""
    brightness: float = 1.0
    """Of the skin around the eyes over that of the cheeks: low behind sunglasses."""

    @property
    def shades(self) -> Shades:
        return self.grey / np.float32(255)


@dataclass(frozen=True)
class Canvases:
    eyes: list[Canvas] = field(default_factory=list)
    mouths: list[Canvas] = field(default_factory=list)
    scenery: list[Grey] = field(default_factory=list)
    """Other parts of the photographs, for reflections and for crops that miss the eye."""


def cut_canvases(items: Iterable[Item], teacher: str) -> Canvases:
    """Each is framed by the bundled mesh, as it will be in the car."""
    finder, framer, tracer = FaceFinder(), MeshModel(), MeshModel(teacher)
    canvases, chance = Canvases(), Random(0)
    for item in items:
        picture = cv2.imread(str(item.path))
        if picture is None:
            raise InputError(f"{item.path}: not a picture; take it out of the manifest")
        grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
        margin = max(grey.shape) // 2  # the finder misses a face that fills the picture
        padded = cv2.copyMakeBorder(picture, 0, margin, 0, margin, cv2.BORDER_CONSTANT)
        for face in (finder.find(padded) or finder.find(picture))[:1]:
            mesh = framer.fit(grey, framer.fit(grey, patch_around(face)).patch())
            if mesh.logit < _MIN_LOGIT:
                continue
            tracing = tracer.fit(grey, mesh.patch())
            traced = tracing.points
            apart = np.abs(traced - mesh.points)[UPPER_LIDS, :2].mean() / mesh.patch().width
            if tracing.logit < 0 or apart > _MAX_DISAGREEMENT:
                continue
            canvases.eyes.extend(_eyes(item, grey, mesh.points, traced))
            canvases.mouths.append(_mouth(grey, mesh.points, traced))
            turn, reach = chance.uniform(0, 6.3), face.side * chance.uniform(1, 2)
            x, y = face.centre[0] + reach * cos(turn), face.centre[1] + reach * sin(turn)
            if 0 < x < grey.shape[1] and 0 < y < grey.shape[0]:
                patch = Patch(x, y, face.side * chance.uniform(0.4, 1.5), chance.gauss(0, 0.5))
                canvases.scenery.append(patch.cut(grey, WIDTH, HEIGHT))
    return canvases


def _eyes(item: Item, grey: Grey, framed: Points, traced: Points) -> list[Canvas]:
    uppers, lowers = traced[UPPER_LIDS], traced[LOWER_LIDS]
    gaps = np.linalg.norm((uppers - lowers)[:, [3, 5], :2], axis=2)
    opening = float(gaps.mean() / np.linalg.norm(uppers[:, 0] - uppers[:, -1], axis=1).mean())
    brightness = _grey_at(grey, traced[_AROUND_EYES]) / _grey_at(grey, traced[_CHEEKS_AND_NOSE])
    eyes = []
    for patch, upper, lower in zip(eye_patches(framed), uppers, lowers, strict=True):
        eye_px = patch.width / 2
        if eye_px >= _MIN_EYE_PX and dist(*upper[[0, -1], :2]) >= _MIN_FORESHORTENING * eye_px:
            cut = _cut(grey, patch, 2 * EYE_WIDTH, upper, lower)
            eyes.append(Canvas(*cut, opening, eye_px, _boxed_state(item, patch, grey), brightness))
    return eyes


def _mouth(grey: Grey, framed: Points, traced: Points) -> Canvas:
    lips = traced[INNER_LIPS]
    cut = _cut(grey, mouth_patch(framed), MOUTH_PATCH, lips[:5], lips[[0, 7, 6, 5, 4]])
    width = dist(traced[61], traced[291]) / dist(traced[33], traced[263])
    return Canvas(*cut, mouth_aspect_ratio(traced), width)


def _cut(
    grey: Grey, patch: Patch, seen_px: int, upper: Points, lower: Points
) -> tuple[Grey, Points, Points]:
    frame = replace(patch, width=patch.width * WIDTH / seen_px)
    back = cv2.invertAffineTransform(frame.matrix(WIDTH, HEIGHT))
    upper, lower = (points[:, :2] @ back[:, :2].T + back[:, 2] - 0.5 for points in (upper, lower))
    return frame.cut(grey, WIDTH, HEIGHT), upper, lower


def _grey_at(grey: Grey, points: Points) -> float:
    columns, rows = np.clip(points[:, :2], 0, np.subtract(grey.shape[::-1], 1)).astype(int).T
    return float(np.median(grey[rows, columns])) + 1


def _boxed_state(item: Item, patch: Patch, grey: Grey) -> bool | None:
    """Whether a YOLO box on this eye calls it shut."""
    folder = item.path.parent.parent
    boxes, classes = folder / "labels" / f"{item.path.stem}.txt", folder / "classes.txt"
    if not boxes.is_file() or not classes.is_file():
        return None
    names = classes.read_text().split()
    for kind, x, y, *_ in map(str.split, filter(None, boxes.read_text().splitlines())):
        centre = float(x) * grey.shape[1], float(y) * grey.shape[0]
        if names[int(kind)] in _BOXED_STATES and dist(centre, (patch.x, patch.y)) < patch.width / 3:
            return _BOXED_STATES[names[int(kind)]]
    return None
