"""What `--sensors` names: each source is a function that yields channel values as they come."""

import re
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from threading import Event

from rmdd_common.errors import InputError
from rmdd_io import sensor_iio
from rmdd_io.sensor_lines import LineParser
from rmdd_io.sensor_table import SensorTable, read_cabin_table

Values = Iterator[Mapping[str, float]]
Source = Callable[[Event], Values]
"""Runs until the event is set. It raises when its device fails, and may be called again."""

_IIO_PERIOD_S = 0.5
_THERMAL_PERIOD_S = 1.0
_MAX_LINE_BYTES = 4096
_THERMAL = re.compile(r"(mlx906(?:21|40))(?::(.+))?", re.I)
_ATTRIBUTE = re.compile(r"(\w+)=(.+_(?:raw|input))")
_PORT = re.compile(r"(.+?)(?:@(\d{3,7}))?")


def is_table(text: str) -> bool:
    """Whether a source is a log, and not a device."""
    path = Path(text)
    if _ATTRIBUTE.fullmatch(text) or path.match("in_*_raw"):
        return False
    return path.is_file() or path.suffix.lower() in (".csv", ".tsv", ".txt")


def source_of(text: str) -> Source:
    """A device under /dev or /sys need not be there yet: it may be plugged in later."""
    if is_table(text):
        return partial(_play, read_cabin_table(Path(text)))
    if match := _THERMAL.fullmatch(text):
        if match[1].endswith("40") and not find_spec("adafruit_mlx90640"):
            raise InputError(f"{text}: its driver is missing; install the extra `thermal`")
        return partial(_watch_array, match[1], match[2] or "/dev/i2c-1")
    if match := _ATTRIBUTE.fullmatch(text):
        channel, file = match[1], Path(match[2])
        return partial(_poll, lambda: {channel: sensor_iio.read_attribute(file)}, _IIO_PERIOD_S)
    if Path(text).match("in_*_raw"):
        return source_of(f"alcohol={text}")
    if Path(text).is_dir() or text.startswith("/sys/"):
        return partial(_poll, partial(sensor_iio.read_device, Path(text)), _IIO_PERIOD_S)
    match = _PORT.fullmatch(text)
    if match and (match[1].startswith("/dev/") or Path(match[1]).is_char_device()):
        return partial(_listen, match[1], int(match[2] or 9600))
    raise InputError(
        f"{text}: no such sensor; name a CSV file, a serial port, an IIO device or a thermal array"
    )


def _poll(read: Callable[[], Mapping[str, float]], period_s: float, stop: Event) -> Values:
    while not stop.is_set():
        yield read()
        stop.wait(period_s)


def _watch_array(kind: str, device: str, stop: Event) -> Values:
    from smbus2 import SMBus

    from rmdd_io.sensor_thermal import Mlx90621, Mlx90640, face_temperatures

    with SMBus(device) as bus:
        array = Mlx90621(bus) if kind.endswith("21") else Mlx90640(bus)
        stop.wait(_THERMAL_PERIOD_S)  # its first frame is not ready sooner
        yield from _poll(lambda: face_temperatures(array.pixels_c()), _THERMAL_PERIOD_S, stop)


def _listen(device: str, baud: int, stop: Event) -> Values:
    from serial import Serial

    parser = LineParser()
    with Serial(device, baud, timeout=0.25, exclusive=True) as port:
        # The port may open in the middle of a line, and 142 must not be read as 42.
        pending, whole = b"", False
        while not stop.is_set():
            received = port.read(max(port.in_waiting, 1))
            whole = whole or not (received or pending)
            *lines, pending = re.split(rb"[\r\n]", (pending + received)[-_MAX_LINE_BYTES:])
            for line in lines:
                if whole and (values := parser.parse(line.decode(errors="replace"))):
                    yield values
                whole = True


def _play(table: SensorTable, stop: Event) -> Values:
    start_s = time.monotonic() - table.times_s[0]
    for row in table.rows():
        if stop.wait(start_s + row.time_s - time.monotonic()):
            return
        yield row.channels
    stop.wait()
