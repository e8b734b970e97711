"""The one place that imports LiteRT, which runs the models in the mediapipe wheel.

Importing mediapipe itself would cost a node 50 MiB and a second, and double the face mesh's time.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rmdd_common.errors import InputError, require_file

_STDERR = threading.Lock()


def bundled_model(name: str) -> Path:
    """A file of mediapipe's `modules` folder, as in `face_landmark/face_landmark.tflite`."""
    spec = find_spec("rmdd_mediapipe") or find_spec("mediapipe")  # our wheel copies the files
    if spec is None or spec.origin is None:
        raise InputError(f"{name}: not installed; install mediapipe 0.10.18, which holds it")
    return Path(spec.origin).parent / "modules" / name


@contextmanager
def silenced() -> Iterator[None]:
    """LiteRT announces its XNNPACK delegate on standard error, and has no setting against it."""
    with _STDERR, Path(os.devnull).open("w") as nowhere:
        original = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(original, 2)
            os.close(original)


class TfliteModel:
    """A model that takes one picture, on one thread."""

    def __init__(self, path: Path, content: bytes | None = None) -> None:
        """`content` is the model itself, where `path` is an archive that held it."""
        from ai_edge_litert.interpreter import Interpreter

        content = content or require_file(path).read_bytes()
        try:
            self._interpreter = Interpreter(model_content=content, num_threads=1)
            with silenced():
                self._interpreter.allocate_tensors()
        except (ValueError, RuntimeError) as error:
            cause = str(error).splitlines()[0]
            raise InputError(f"{path}: not a usable model ({cause}); copy it again") from None
        source = self._interpreter.get_input_details()[0]
        self.height, self.width = (int(length) for length in source["shape"][1:3])
        self._input = source["index"]
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]

    def run(self, pixels: NDArray[np.float32]) -> list[NDArray[np.float32]]:
        """The flat outputs for height × width × RGB values."""
        self._interpreter.set_tensor(self._input, pixels[None])
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index).ravel() for index in self._outputs]
