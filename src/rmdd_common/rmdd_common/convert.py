"""Messages as value types, by field name. Works on rclpy's messages and on rosbags' alike."""

from collections.abc import Callable, Mapping
from dataclasses import is_dataclass
from functools import cache
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

from rmdd_common.inputs import Sound

T = TypeVar("T")


def stamp_seconds(stamp: Any) -> float:
    return stamp.sec + stamp.nanosec * 1e-9


def table_of(named_values: Any) -> dict[str, float]:
    return {entry.name: float(entry.value) for entry in named_values}


def sound_of(audio: Any, time_s: float) -> Sound:
    return Sound(time_s, np.asarray(audio.samples, np.float32) / 32767, audio.sample_rate_hz)


def from_message(kind: type[T], message: Any, **given: Any) -> T:
    """Fields that the message lacks are taken from `given`, or keep their defaults."""
    for name, read in _readers(kind):  # type: ignore[arg-type]
        if hasattr(message, name):
            given[name] = read(getattr(message, name))
    return kind(**given)


@cache
def _readers(kind: type) -> list[tuple[str, Callable[[Any], Any]]]:
    return [(name, _reader(hint)) for name, hint in get_type_hints(kind).items()]


def _reader(hint: Any) -> Callable[[Any], Any]:
    if get_origin(hint) is Mapping:
        return table_of
    if get_origin(hint) is tuple:
        read = _reader(get_args(hint)[0])
        return lambda items: tuple(map(read, items))
    if isinstance(hint, type) and is_dataclass(hint):
        return lambda message: from_message(hint, message)
    return hint
