"""Linux IIO devices: an ADC such as the ADS1115 or MCP3008, and temperature sensors."""

import errno
import re
from pathlib import Path

from rmdd_io.sensor_channels import ALCOHOL, CABIN_TEMP

_DEFAULTS = {ALCOHOL: "in_voltage0", CABIN_TEMP: "in_temp*"}


def read_device(folder: Path) -> dict[str, float]:
    """An ADC's input 0 is the MQ-3, and a temperature is the cabin's."""
    values = {}
    for channel, stem in _DEFAULTS.items():
        files = [*sorted(folder.glob(f"{stem}_input")), *sorted(folder.glob(f"{stem}_raw"))]
        if files:
            values[channel] = read_attribute(files[0])
    if not values:
        raise OSError(errno.ENODEV, "no in_voltage0_raw or in_temp_input is there")
    return values


def read_attribute(path: Path) -> float:
    """Volts or °C. The kernel's unit, after (raw + offset) × scale, is a thousandth of those."""
    value = float(path.read_text())
    if path.name.endswith("_raw"):
        value = (value + _sibling(path, "offset", 0.0)) * _sibling(path, "scale", 1.0)
    return value / 1000


def _sibling(path: Path, kind: str, default: float) -> float:
    """The input's own attribute, or the one that all inputs of its type share."""
    own = path.name.removesuffix("raw") + kind
    files = (path.with_name(name) for name in (own, re.sub(r"\d+", "", own)))
    return next((float(file.read_text()) for file in files if file.exists()), default)
