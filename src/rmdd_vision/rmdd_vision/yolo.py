"""A user's own Ultralytics classifier or detector, exported as ONNX."""

import ast
from collections.abc import Mapping
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from rmdd_common.errors import InputError
from rmdd_common.inputs import Picture
from rmdd_common.onnx_model import load_onnx
from rmdd_common.readings import Detection
from rmdd_vision import boxes
from rmdd_vision.labels import BEHAVIORS, GROUPS, members, object_of, spelled

_USUAL = {"cell_phone": "phone", "cigarette": "smoking", "cup": "drinking", "bottle": "drinking"}
_PADDING = 114
_FAINTEST = 0.01
_MOST_BOXES = 300


class _Export:
    """The session, with our label for each of its classes; empty where there is none."""

    def __init__(self, path: Path, mapping: Mapping[str, str]) -> None:
        self._session = load_onnx(path)
        notes = self._session.get_modelmeta().custom_metadata_map
        source, *others = self._session.get_inputs()
        try:
            names = ast.literal_eval(notes["names"])
            self.names = [str(names[index]) for index in range(len(names))]
            fixed = all(isinstance(side, int) for side in source.shape[2:])
            self.height, self.width = (
                source.shape[2:] if fixed else ast.literal_eval(notes["imgsz"])
            )
            if others or source.shape[1] not in (1, 3) or source.shape[0] in range(2, 4096):
                raise ValueError
            self._type = {"tensor(float)": np.float32, "tensor(float16)": np.float16}[source.type]
        except (KeyError, ValueError, SyntaxError, TypeError, IndexError):
            raise InputError(
                f"{path}: not an Ultralytics export for one image (it takes {source.shape}); "
                "make it with `yolo export format=onnx`"
            ) from None
        self._input, self._grey = source.name, source.shape[1] == 1
        known = {label: label for label in (*BEHAVIORS, *GROUPS)} | _USUAL
        known |= {spelled(name): label for name, label in mapping.items()}
        self.labels = [known.get(spelled(name), "") for name in self.names]
        self.shape = self.run(np.zeros((self.height, self.width, 3), np.uint8)).shape

    def run(self, picture: Picture) -> NDArray[np.float32]:
        pixels = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY if self._grey else cv2.COLOR_BGR2RGB)
        blob = cv2.dnn.blobFromImage(pixels, 1 / 255).astype(self._type, copy=False)
        return self._session.run(None, {self._input: blob})[0][0].astype(np.float32)


class YoloClassifier:
    def __init__(self, path: Path, mapping: Mapping[str, str]) -> None:
        self._model = model = _Export(path, mapping)
        if model.shape != (len(model.names),):
            raise InputError(
                f"{path}: gives {list(model.shape)}, not a score for each of its classes; "
                "export a classifier, or name this one as yolo_detector"
            )
        if unknown := [n for n, label in zip(model.names, model.labels, strict=True) if not label]:
            raise InputError(
                f"{path}: its class {unknown[0]!r} is not a known behaviour; "
                f"add `{unknown[0]}=LABEL` to yolo_classes"
            )

    def scores(self, picture: Picture) -> dict[str, float]:
        """As in its training, the classifier sees the middle of the picture."""
        model, (height, width) = self._model, picture.shape[:2]
        scale = min(width / model.width, height / model.height)
        size = (max(round(model.width * scale), 1), max(round(model.height * scale), 1))
        left, top = (width - size[0]) // 2, (height - size[1]) // 2
        middle = picture[top : top + size[1], left : left + size[0]]
        chances = model.run(
            cv2.resize(middle, (model.width, model.height), interpolation=cv2.INTER_AREA)
        )
        scores = dict.fromkeys(BEHAVIORS, 0.0)
        for label, chance in zip(model.labels, chances.tolist(), strict=True):
            for member in members(label):
                scores[member] += chance / len(members(label))
        return scores


class YoloDetector:
    def __init__(self, path: Path, mapping: Mapping[str, str]) -> None:
        self._model = model = _Export(path, mapping)
        self._end_to_end = model.shape[1:] == (6,)
        if len(model.shape) != 2 or not (
            self._end_to_end or model.shape[0] == 4 + len(model.names)
        ):
            raise InputError(
                f"{path}: gives {list(model.shape)}, which are not boxes; "
                "export a detector, or name this one as yolo_classifier"
            )
        self._objects = [object_of(label) for label in model.labels]
        if not any(self._objects):
            raise InputError(
                f"{path}: none of its classes is phone, drinking or smoking; "
                f"say which are in yolo_classes, as in `{model.names[0]}=phone`"
            )

    def objects(self, picture: Picture) -> tuple[Detection, ...]:
        model, (height, width) = self._model, picture.shape[:2]
        scale = min(model.width / width, model.height / height)
        size = (max(round(width * scale), 1), max(round(height * scale), 1))
        left, top = (model.width - size[0]) // 2, (model.height - size[1]) // 2
        canvas = np.full((model.height, model.width, 3), _PADDING, np.uint8)
        canvas[top : top + size[1], left : left + size[0]] = cv2.resize(picture, size)
        rows = model.run(canvas)
        if not self._end_to_end:  # centre, size and a score for each class, at each anchor
            centres, halves, scores = rows[:2].T, rows[2:4].T / 2, rows[4:]
            rows = np.column_stack(
                [centres - halves, centres + halves, scores.max(0), scores.argmax(0)]
            )
        rows = rows[np.argsort(-rows[:, 4])[:_MOST_BOXES]]
        found = (
            Detection(name, float(row[4]), tuple(((row[:4] - (left, top) * 2) / scale).tolist()))
            for row in rows[rows[:, 4] >= _FAINTEST]
            if (name := self._objects[int(row[5])])
        )
        return tuple(boxes.distinct(found))
