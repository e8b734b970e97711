"""Runs RMDD's own network on one crop."""

from dataclasses import dataclass
from math import exp
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from rmdd_common.errors import InputError
from rmdd_common.onnx_model import load_onnx
from rmdd_common.readings import Detection
from rmdd_vision import boxes
from rmdd_vision.crops import HEIGHT, STRIDE, WIDTH, Crop, Grey, network_input
from rmdd_vision.labels import BEHAVIORS, HEAD, MAPS, OBJECTS, VIEWS, mirrored
from rmdd_vision.model_format import INPUT, OUTPUTS, VERSION, VERSION_KEY

_MIRROR_ORDER = [BEHAVIORS.index(mirrored(label)) for label in BEHAVIORS]
_FAINTEST_LOGIT, _RUNNER_UP_LOGIT = -3.5, -2.0
_MOST_PEAKS = 5
_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Glance:
    """What one crop shows. Boxes are in the picture's pixels, and the surest comes first."""

    chances: NDArray[np.float64]
    """By behaviour."""
    view: str
    heads: list[Detection]
    objects: list[Detection]


class CabinNet:
    def __init__(self, path: Path) -> None:
        self._session = load_onnx(path)
        version = self._session.get_modelmeta().custom_metadata_map.get(VERSION_KEY)
        if version not in (None, str(VERSION)):
            raise InputError(f"{path}: format version {version} is unknown; upgrade RMDD")
        inputs = {entry.name: entry.shape for entry in self._session.get_inputs()}
        outputs = tuple(entry.name for entry in self._session.get_outputs())
        if not version or inputs != {INPUT: [1, 1, HEIGHT, WIDTH]} or outputs != OUTPUTS:
            raise InputError(
                f"{path}: not a model of `rmdd train` (it takes {inputs}); "
                "name a YOLO export as yolo_classifier or yolo_detector"
            )

    def glance(self, grey: Grey, crop: Crop) -> Glance:
        image = network_input(crop.cut(grey))[None]
        behavior, view, heat, box = (out[0] for out in self._session.run(None, {INPUT: image}))
        chances = np.exp(behavior - behavior.max(), dtype=float)
        found = {
            name: _peaks(name, heat[MAPS.index(name)], box[:4] if name == HEAD else box[4:], crop)
            for name in (HEAD, *OBJECTS)
        }
        return Glance(
            (chances[_MIRROR_ORDER] if crop.mirror else chances) / chances.sum(),
            VIEWS[view.argmax()],
            found[HEAD],
            sorted((item for name in OBJECTS for item in found[name]), key=lambda d: -d.score),
        )


def _peaks(
    name: str, heat: NDArray[np.float32], shapes: NDArray[np.float32], crop: Crop
) -> list[Detection]:
    highest = heat.max()
    if highest < _FAINTEST_LOGIT:
        return []
    floor = min(highest, _RUNNER_UP_LOGIT)
    rows, columns = np.nonzero(heat >= np.maximum(cv2.dilate(heat, _NEIGHBOURS), floor))
    found = []
    for index in np.argsort(-heat[rows, columns])[:_MOST_PEAKS]:
        row, column = int(rows[index]), int(columns[index])
        dx, dy, log_width, log_height = shapes[:, row, column].tolist()
        width, height = exp(min(log_width, 4)), exp(min(log_height, 4))
        cells = boxes.around(column + 0.5 + dx, row + 0.5 + dy, width, height)
        score = 1 / (1 + exp(-heat[row, column]))
        found.append(Detection(name, score, crop.to_picture(boxes.scaled(cells, STRIDE, STRIDE))))
    return boxes.distinct(found)
