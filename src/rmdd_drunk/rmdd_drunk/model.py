"""A fitted chart, and its file."""

import os
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np

from rmdd_common.errors import InputError, require_file
from rmdd_drunk.kantorovich import POINTS
from rmdd_io.sensor_channels import ALCOHOL

FORMAT_VERSION = 1

_KIND = "rmdd-alcohol-chart"
_MAX_BYTES = 64 << 20

Positive = Annotated[float, msgspec.Meta(gt=0)]


class SoberAir(msgspec.Struct, frozen=True):
    """What the MQ-3 read, in its own unit, and the share above that which is a rise."""

    level: float
    spread: Positive
    rise: Annotated[float, msgspec.Meta(ge=0)]


class Model(msgspec.Struct, frozen=True, kw_only=True):
    """signals = (row − mean) / scale · projection; distance = (Σ weight × W_p^p)^(1/p)."""

    kind: str = _KIND
    version: int = FORMAT_VERSION
    channels: tuple[str, ...]
    rows: int
    mean: list[float]
    scale: list[Positive]
    mixing: list[list[float]]
    projection: list[list[float]]
    reference: list[list[list[float]]]
    weights: list[Positive]
    order: Literal[1, 2]
    nu: Annotated[float, msgspec.Meta(gt=0, le=1)]
    centre: float
    limit: float
    air: SoberAir | None

    def __post_init__(self) -> None:
        channels, signals = len(self.channels), len(self.weights)
        if (
            {len(self.mean), len(self.scale), *map(len, self.mixing)} != {channels}
            or np.shape(self.projection) != (channels, signals)
            or np.shape(self.reference)[::2] != (signals, POINTS)
            or (self.air is None) == (ALCOHOL in self.channels)
        ):
            raise ValueError("its parts do not fit together")


class _Stamp(msgspec.Struct):
    kind: str
    version: int


def load_model(path: Path) -> Model:
    stamp = _stamp_of(require_file(path))
    if stamp is None:
        raise InputError(f"{path}: not an alcohol model; make one with `rmdd drunk fit`")
    if stamp.version != FORMAT_VERSION:
        raise InputError(f"{path}: format version {stamp.version} is unknown; upgrade RMDD")
    try:
        return msgspec.json.decode(path.read_bytes(), type=Model)
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: the model is damaged ({error}); fit it again") from None


def check_destination(path: Path) -> None:
    """Only a model may be replaced by a model."""
    if not path.exists():
        return
    if path.is_file():
        with path.open("rb") as file:
            start = file.read(100)
        if not start or _KIND.encode() in start:
            return
    raise InputError(f"{path}: exists, and is not an alcohol model; choose another name")


def save_model(model: Model, path: Path) -> None:
    check_destination(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    with draft.open("wb") as file:
        file.write(msgspec.json.encode(model))
        file.flush()
        os.fsync(file.fileno())  # the ignition may cut the power next
    draft.replace(path)


def _stamp_of(path: Path) -> _Stamp | None:
    if not path.is_file() or path.stat().st_size > _MAX_BYTES:
        return None
    try:
        stamp = msgspec.json.decode(path.read_bytes(), type=_Stamp)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None
    return stamp if stamp.kind == _KIND else None
