"""The paper's YOLO26n and YOLO26n-cls as ONNX, with random weights, which time as trained ones do.

Needs Ultralytics (AGPL-3.0), which RMDD itself does not use.
"""

import ast
import os
from contextlib import chdir
from pathlib import Path

from rmdd_common.onnx_model import load_onnx


def paper_models(folder: Path) -> tuple[Path, Path]:
    """The detector and the classifier. Files that are already in `folder` are kept."""
    paths = (folder / "yolo26n.onnx", folder / "yolo26n-cls.onnx")
    folder.mkdir(parents=True, exist_ok=True)
    for path, side, classes in zip(paths, (640, 224), (3, 10), strict=True):
        if not path.exists():
            os.environ.update(
                YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_CONFIG_DIR=str(folder.resolve())
            )
            from ultralytics import YOLO

            with chdir(folder):
                yolo = YOLO(path.with_suffix(".yaml").name)
                yolo.model = type(yolo.model)(yolo.model.yaml, nc=classes, verbose=False).eval()
                yolo.model.args, yolo.model.task = {"imgsz": side, "data": ""}, yolo.task
                yolo.export(format="onnx", imgsz=side, simplify=False)
    return paths


def paper_parameters(folder: Path) -> dict[str, object]:
    """The `vision` parameters that run that pair."""
    detector, classifier = paper_models(folder)
    names = ast.literal_eval(load_onnx(classifier).get_modelmeta().custom_metadata_map["names"])
    first, *others = names.values()
    return {
        "yolo_detector": str(detector),
        "yolo_classifier": str(classifier),
        "yolo_classes": [f"{first}=phone", *(f"{name}=safe" for name in others)],
    }
