"""Sensor logs, as spreadsheets and serial loggers save them."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from math import isnan, nan
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rmdd_common.errors import InputError
from rmdd_common.inputs import SensorRow
from rmdd_common.tables import NoHeaderError, Table, open_table, parse_number
from rmdd_io.sensor_channels import ALCOHOL, channel_names
from rmdd_io.sensor_lines import LineParser
from rmdd_io.sensor_times import TIME_COLUMN, clock_seconds, log_times

MAX_COLUMNS = 256

_BLOCK_ROWS = 512  # few enough to be freed before the garbage collector looks at them twice
_LABELS = ("label", "labels", "class", "target")
_ROW_COUNTER = re.compile(r"|id|index|no|row|sample|(serial|row|sample)_(number|no)|unnamed_\d+")

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SensorTable:
    source: str
    channels: tuple[str, ...]
    values: NDArray[np.float64]
    """Rows × channels, with NaN for a gap."""
    stamps_s: NDArray[np.float64] | None = None
    labels: NDArray[np.str_] | None = None

    @classmethod
    def of_rows(cls, source: str, rows: Iterable[SensorRow]) -> "SensorTable":
        rows = list(rows)
        channels = tuple(dict.fromkeys(name for row in rows for name in row.channels))
        values = np.array([[row.channels.get(name, nan) for name in channels] for row in rows])
        times_s = np.array([row.time_s - rows[0].time_s for row in rows])
        return cls(source, channels, values.reshape(len(rows), len(channels)), times_s)

    @property
    def times_s(self) -> NDArray[np.float64]:
        """A log without times has a row a second."""
        return np.arange(len(self.values), dtype=float) if self.stamps_s is None else self.stamps_s

    def columns(self, channels: Sequence[str]) -> NDArray[np.float64]:
        """The values of these channels, in this order; all NaN for one that is not here."""
        values = np.full((len(self.values), len(channels)), nan)
        for index, name in enumerate(channels):
            if name in self.channels:
                values[:, index] = self.values[:, self.channels.index(name)]
        return values

    def part(self, rows: NDArray[np.bool_]) -> "SensorTable":
        stamps_s = None if self.stamps_s is None else self.stamps_s[rows]
        labels = None if self.labels is None else self.labels[rows]
        return SensorTable(self.source, self.channels, self.values[rows], stamps_s, labels)

    def rows(self) -> Iterator[SensorRow]:
        for time_s, row in zip(self.times_s, self.values, strict=True):
            named = zip(self.channels, row.tolist(), strict=True)
            yield SensorRow(float(time_s), {name: v for name, v in named if not isnan(v)})
            if self.stamps_s is None and time_s == 0:  # once it is played, not when it is checked
                _log.warning("%s has no time_s column; taking one row a second", self.source)


def read_sensor_table(path: Path) -> SensorTable:
    """Every numeric column but the time, the label and a row counter is a channel."""
    try:
        table = open_table(path, errors="replace")  # a serial line's noise is no reason to stop
    except NoHeaderError:
        if capture := _read_capture(path):
            return capture
        raise
    if _is_capture(table) and (capture := _read_capture(path)):
        return capture
    if len(table.names) > MAX_COLUMNS:
        raise InputError(f"{path}: more than {MAX_COLUMNS} columns; keep those that are sensors")
    label_index = next((i for i, name in enumerate(table.names) if name in _LABELS), None)
    columns = [
        _Column(table, index)
        for index, name in enumerate(table.names)
        if name not in _LABELS and not _ROW_COUNTER.fullmatch(name)
    ]
    labels = []
    rows = table.rows()
    count = 0
    while block := list(islice(rows, _BLOCK_ROWS)):
        lines, records = zip(*block, strict=True)
        cells = list(zip(*records, strict=True))
        count += len(lines)
        for column in columns:
            column.add(cells[column.index], lines)
        if label_index is not None:
            labels.append(np.array(cells[label_index], "U12"))
    if not count:
        raise InputError(f"{path}: no rows under the header; add some")

    sensors = [column for column in columns if not column.is_time and column.holds_numbers()]
    if not sensors:
        raise InputError(f"{path}: no column holds sensor values; check that it is a sensor log")
    for column in columns:
        column.warn()
    timed = (log_times(c.values(), c.name, c.is_clock) for c in columns if c.is_time)
    return SensorTable(
        str(path),
        tuple(channel_names([column.name for column in sensors])),
        np.column_stack([column.values() for column in sensors]),
        max((t for t in timed if t is not None), key=lambda t: len(np.unique(t)), default=None),
        np.concatenate(labels) if labels else None,
    )


def read_cabin_table(path: Path) -> SensorTable:
    """A log that has the MQ-3, which an array of gas sensors may call `mq3`."""
    table = read_sensor_table(path)
    name = next((name for name in (ALCOHOL, "mq3", "mq_3") if name in table.channels), None)
    if name is None:
        raise InputError(f"{path}: no column named {ALCOHOL}; give the MQ-3's column that name")
    channels = tuple(ALCOHOL if channel == name else channel for channel in table.channels)
    return replace(table, channels=channels)


def read_sensor_rows(path: Path) -> Iterator[SensorRow]:
    """A cabin's log, row by row. Times before the clip's start are negative."""
    return read_cabin_table(path).rows()


class _Column:
    """Gathers one column's numbers. A cell that is no number is a gap."""

    def __init__(self, table: Table, index: int) -> None:
        self.index = index
        self.name = table.names[index]
        self.is_time = bool(TIME_COLUMN.fullmatch(self.name))
        self.is_clock = False
        self._table = table
        self._blocks: list[NDArray[np.float64]] = []
        self._unread = 0
        self._first_unread = ""

    def add(self, cells: Sequence[str], lines: Sequence[int]) -> None:
        if self.is_time and not self._blocks:
            self.is_clock = any(re.search(r"\d:\d\d|^\d{4}-\d\d-", cell) for cell in cells)
        self._blocks.append(clock_seconds(cells) if self.is_clock else self._numbers(cells, lines))

    def values(self) -> NDArray[np.float64]:
        self._blocks = [np.concatenate(self._blocks)]
        self._blocks[0][np.isinf(self._blocks[0])] = nan
        return self._blocks[0]

    def holds_numbers(self) -> bool:
        return np.isfinite(self.values()).sum() > self._unread

    def warn(self) -> None:
        """Say what was not read, unless the column is plainly text."""
        if self._unread and (self.holds_numbers() or re.match(r".-?\d", self._first_unread)):
            _log.warning(
                "%s: %d cells of %s are not numbers and count as gaps, first %s",
                *(self._table.path, self._unread, self.name, self._first_unread),
            )

    def _numbers(self, cells: Sequence[str], lines: Sequence[int]) -> NDArray[np.float64]:
        plain = cells
        if self._table.decimal == ",":  # a point is then left for `parse_number` to judge
            plain = [cell.replace(".", "?").replace(",", ".") for cell in cells]
        with suppress(ValueError):
            return np.array(plain, float)
        with suppress(ValueError):
            return np.array([cell or "nan" for cell in plain], float)
        known: dict[str, float | None] = {}
        for cell, line in zip(cells, lines, strict=True):
            if cell not in known:
                known[cell] = self._number(cell, line)
            self._unread += known[cell] is None
        return np.array([known[cell] for cell in cells], float)

    def _number(self, cell: str, line: int) -> float | None:
        where, decimal = f"{self._table.path}: line {line}", self._table.decimal
        try:
            value = parse_number(cell, where, decimal or ".")
        except InputError:
            self._first_unread = self._first_unread or f"{cell[:40]!r} on line {line}"
            return None
        # With no decimal mark known, 1,234 is refused and not guessed at.
        return parse_number(cell, where) if not decimal and "," in cell else value


def _is_capture(table: Table) -> bool:
    """Whether what looks like a header is only a board's greeting, above its labelled values."""
    first = (row[0] for _, row in islice(table.rows(), 3))
    return len(table.names) == 1 and any(re.search(r"[^\d\s] *[:=] *-?\d", cell) for cell in first)


def _read_capture(path: Path) -> SensorTable | None:
    """A serial port's lines, saved as they came."""
    parser = LineParser()
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        rows = (SensorRow(0.0, values) for values in map(parser.parse, file) if values)
        table = SensorTable.of_rows(str(path), rows)
    return replace(table, stamps_s=None) if table.channels else None
