"""One picture in, one verdict out, from whichever models the parameters name."""

from dataclasses import replace
from pathlib import Path
from typing import Self

import cv2
import msgspec

from rmdd_common.inputs import Picture
from rmdd_common.onnx_model import load_onnx
from rmdd_vision import boxes
from rmdd_vision.params import VisionParams
from rmdd_vision.two_glances import TwoGlances
from rmdd_vision.verdict import Hints, Verdict
from rmdd_vision.yolo import YoloClassifier, YoloDetector

_LEAST_CONTRAST = 2.0
_LEAST_SIDE = 32


class Observer:
    def __init__(self, params: VisionParams) -> None:
        self._own = TwoGlances(params.model_path) if params.model_path else None
        self._classifier = self._detector = None
        if path := params.yolo_classifier:
            self._classifier = YoloClassifier(Path(path).expanduser(), params.class_labels)
        if path := params.yolo_detector:
            self._detector = YoloDetector(Path(path).expanduser(), params.class_labels)

    @classmethod
    def with_model(cls, params: VisionParams, model: str | None) -> Self:
        """With one more file, which is ours or an Ultralytics export as its own notes say."""
        if not model:
            return cls(params)
        notes = load_onnx(Path(model).expanduser()).get_modelmeta().custom_metadata_map
        roles = {"classify": "yolo_classifier", "detect": "yolo_detector"}
        return cls(
            msgspec.structs.replace(params, **{roles.get(notes.get("task"), "model"): model})
        )

    def judge(self, picture: Picture, hints: Hints | None = None) -> Verdict:
        grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
        height, width = grey.shape
        if min(height, width) < _LEAST_SIDE:
            return Verdict("the picture is too small")
        if grey[::8, ::8].std() < _LEAST_CONTRAST:
            return Verdict("the picture is dark or blank")
        verdict = self._own.judge(grey, hints or Hints()) if self._own else Verdict()
        if self._classifier:
            verdict = replace(verdict, reason="", scores=self._classifier.scores(picture))
        objects = self._detector.objects(picture) if self._detector else verdict.objects
        inside = (
            replace(item, box=boxes.common(item.box, (0, 0, width, height))) for item in objects
        )
        return replace(verdict, objects=tuple(item for item in inside if boxes.area(item.box)))
