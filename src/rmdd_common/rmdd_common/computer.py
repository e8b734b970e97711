"""The temperature, throttling and power supply, as a Raspberry Pi's kernel gives them."""

from dataclasses import dataclass
from pathlib import Path

from rmdd_common.health import OK, WARN, Status

SYSFS = Path("/sys")

_THROTTLE_C = 80.0  # a Pi starts to slow its cores here
_LOW_VOLTAGE_NOW = 0b0001  # the bits of `vcgencmd get_throttled`
_SLOWED_NOW = 0b1110


@dataclass(frozen=True)
class Vitals:
    """None for what this computer does not say."""

    temperature_c: float | None
    throttled: bool | None
    low_voltage: bool | None

    def status(self) -> Status:
        troubles = []
        if self.low_voltage:
            troubles.append("the supply's voltage is low; use one that holds 5.1 V at 5 A")
        elif self.throttled:
            troubles.append("the processor is slowed by heat; fit a fan and keep it out of the sun")
        values = {name: str(value) for name, value in vars(self).items() if value is not None}
        return Status(WARN if troubles else OK, "; ".join(troubles) or "ok", values)


class Computer:
    """Finds the kernel's files once. Some Pi kernels lack the firmware's flags: heat then tells."""

    def __init__(self, sysfs: Path = SYSFS) -> None:
        self._temperature = sysfs / "class/thermal/thermal_zone0/temp"
        self._flags = next(sysfs.glob("devices/platform/soc*/*firmware/get_throttled"), None)
        names = sysfs.glob("class/hwmon/*/name")
        supply = next((name for name in names if _text(name) == "rpi_volt"), None)
        self._voltage_alarm = supply.with_name("in0_lcrit_alarm") if supply else None

    def vitals(self) -> Vitals:
        millidegrees, flags, alarm = map(
            _text, (self._temperature, self._flags, self._voltage_alarm)
        )
        temperature_c = round(int(millidegrees) / 1000, 1) if millidegrees else None
        if flags:
            bits = int(flags, 16)
            return Vitals(temperature_c, bool(bits & _SLOWED_NOW), bool(bits & _LOW_VOLTAGE_NOW))
        if alarm:
            return Vitals(temperature_c, (temperature_c or 0) >= _THROTTLE_C, alarm == "1")
        return Vitals(temperature_c, None, None)


def _text(path: Path | None) -> str:
    try:
        return path.read_text().strip() if path else ""
    except OSError:
        return ""
