"""Value types as messages, by field name."""

import array
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np
import rmdd_msgs.msg
from rmdd_msgs.msg import Audio, NamedValue
from std_msgs.msg import Header

from rmdd_common.inputs import Sound

_PLAIN: dict[str, Callable[[Any], Any]] = {
    "double": float,
    "float": float,
    "boolean": bool,
    "string": str,
    "uint64": int,
    "sequence<float>": lambda values: array.array("f", values),
}


def named_values(table: Mapping[str, float]) -> list[NamedValue]:
    return [NamedValue(name=name, value=float(value)) for name, value in table.items()]


def to_message(kind: Any, value: Any, header: Header | None = None) -> Any:
    """The message of type `kind` with each field taken from `value`."""
    fields = {name: write(getattr(value, name)) for name, write in _writers(kind)}
    return kind(**fields, header=header) if header else kind(**fields)


def audio_message(sound: Sound, header: Header) -> Audio:
    pcm = (np.clip(sound.samples, -1, 1) * 32767).round().astype(np.int16)
    return Audio(
        header=header, sample_rate_hz=sound.sample_rate_hz, samples=array.array("h", pcm.tobytes())
    )


@cache
def _writers(kind: Any) -> list[tuple[str, Callable[[Any], Any]]]:
    fields = kind.get_fields_and_field_types()
    return [(name, _writer(spelling)) for name, spelling in fields.items() if name != "header"]


def _writer(spelling: str) -> Callable[[Any], Any]:
    if spelling in _PLAIN:
        return _PLAIN[spelling]
    item = getattr(rmdd_msgs.msg, spelling.removeprefix("sequence<rmdd_msgs/").removesuffix(">"))
    if item is NamedValue:
        return named_values
    return lambda values: [to_message(item, value) for value in values]
