"""The model file: a linear classifier, and the embedder that it was fitted on."""

import hashlib
from pathlib import Path
from typing import Literal

import msgspec

from rmdd_common.errors import InputError, require_file
from rmdd_voice.emotions import EMOTIONS

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parent / "models" / "emotion.json"
SHIPPED_ENCODER = SHIPPED.with_suffix(".onnx")


class _Versioned(msgspec.Struct):
    version: int


class Classifier(msgspec.Struct, frozen=True, kw_only=True):
    """P(label) = softmax(weights · embedding + bias)."""

    version: int = FORMAT_VERSION
    embedder: Literal["encoder", "emotion2vec"] = "encoder"
    source: str = ""
    """An ONNX file beside this one, or empty for the shipped one; emotion2vec's folder or name."""
    encoder_sha256: str = ""
    speakers: list[str] = []
    """The marks of the speakers that it was trained on."""
    labels: list[str]
    weights: list[list[float]]
    bias: list[float]

    def __post_init__(self) -> None:
        if not set(self.labels) <= set(EMOTIONS):
            raise ValueError("it has unknown labels")
        rows = {len(self.labels), len(self.weights), len(self.bias)}
        if len(rows) != 1 or len({len(row) for row in self.weights}) != 1:
            raise ValueError("its sizes do not agree")

    def encoder_path(self, own_path: Path) -> Path:
        return own_path.parent / self.source if self.source else SHIPPED_ENCODER


def speaker_mark(subject: str) -> str:
    """Lets an evaluation recognise a speaker of the training data, without storing the name."""
    return hashlib.sha256(subject.encode()).hexdigest()[:8]


def load_classifier(path: Path) -> Classifier:
    content = require_file(path).read_bytes()
    try:
        version = msgspec.json.decode(content, type=_Versioned).version
        if version != FORMAT_VERSION:
            raise InputError(f"{path}: format version {version} is unknown; upgrade RMDD")
        return msgspec.json.decode(content, type=Classifier)
    except msgspec.DecodeError as error:
        raise InputError(
            f"{path}: not a voice model ({error}); name a file from `rmdd train voice`"
        ) from None
