"""The product's own small networks, each of which reads a few numbers from a grey crop."""

from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from rmdd_common.errors import InputError
from rmdd_common.onnx_model import load_onnx
from rmdd_face.crops import Grey

FORMAT_VERSION = 1
PARTS = ("eyes", "mouth")
SHIPPED = Path(__file__).parent / "models"


def model_file(folder: str, part: str) -> Path:
    return (Path(folder).expanduser() if folder else SHIPPED) / f"{part}.onnx"


def standardised(crop: Grey) -> NDArray[np.float32]:
    """Scaled by the greys in its middle, where an eye may lie behind a tinted lens."""
    rows, columns = crop.shape
    middle = crop[rows // 4 : -rows // 4, columns // 4 : -columns // 4]
    mean, deviation = (float(value[0, 0]) for value in cv2.meanStdDev(middle))
    return (crop - np.float32(mean)) / np.float32(deviation + 2)


class PatchModel:
    def __init__(self, folder: str, part: str) -> None:
        path = model_file(folder, part)
        self._session = load_onnx(path)
        version = self._session.get_modelmeta().custom_metadata_map.get(f"rmdd_{part}")
        if version is None:
            raise InputError(f"{path}: not a model of the {part}; make one with `rmdd train face`")
        if version != str(FORMAT_VERSION):
            raise InputError(f"{path}: format version {version} is unknown; upgrade RMDD")

    def run(self, crops: list[Grey]) -> list[list[float]]:
        batch = np.array([[standardised(crop)] for crop in crops])
        return self._session.run(None, {"crops": batch})[0].tolist()
