"""The lines that a microcontroller prints, as channel values."""

import re
from math import isfinite

from rmdd_common.tables import column_name
from rmdd_io.sensor_channels import ALCOHOL, CHANNELS, GAS_SENSOR, channel_names

_MAX_CHARACTERS = 400
_NUMBER = r"[+-]?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?"
_UNIT = r"(?: ?(?:°?C|m?V|%|mg/L|ppm)(?!\w))?"
_PAIR = re.compile(rf'([^\W\d][\w ()/°-]*)"? *[:=] *({_NUMBER}){_UNIT}(?![^\s,;|}}])')
_MONITOR_STAMP = re.compile(r"^\d\d:\d\d:\d\d\.\d+ -> ")  # the Arduino IDE's


class LineParser:
    """Reads `142`, `Sensor Value: 142`, `alcohol=142 temp=21.5`, flat JSON, and CSV with a header.

    The first label that stands for a channel keeps it, so a board that prints both counts and
    mg/L is never read as one signal.
    """

    def __init__(self) -> None:
        self._header = [ALCOHOL]
        self._labels: dict[str, str] = {}

    def parse(self, line: str) -> dict[str, float]:
        """The channels on a line; none for a greeting or for noise."""
        line = _MONITOR_STAMP.sub("", line.strip())
        if len(line) > _MAX_CHARACTERS:
            return {}
        pairs = [(column_name(label), number) for label, number in _PAIR.findall(line)]
        if not pairs:
            cells = re.split(r" *[,;\t] *", line)
            names = list(map(column_name, cells))
            if len(cells) > 1 and any(n in CHANNELS or GAS_SENSOR.fullmatch(n) for n in names):
                self._header = names
            elif len(cells) == len(self._header):
                named = zip(self._header, cells, strict=True)
                pairs = [(name, cell) for name, cell in named if re.fullmatch(_NUMBER, cell)]
        values = {}
        for label, number in pairs:
            [channel] = channel_names([label])
            if channel in CHANNELS and self._labels.setdefault(channel, label) == label:
                values[channel] = float(number)
        return {channel: value for channel, value in values.items() if isfinite(value)}
