"""Picks from logs the rows and channels that a model may learn from."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from rmdd_common.errors import InputError
from rmdd_drunk.kantorovich import Array
from rmdd_drunk.rise import dropout_level
from rmdd_io.sensor_channels import ALCOHOL
from rmdd_io.sensor_table import SensorTable

_MIN_ROWS = 40
_ROWS_PER_CHANNEL = 4
_WORDS = {"sober": "0", "normal": "0", "false": "0", "drunk": "1", "alcohol": "1", "true": "1"}

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SoberRows:
    channels: tuple[str, ...]
    runs: list[Array]
    """Without gaps, and in an order that does not depend on the order of the files."""


def drunk_rows(tables: Sequence[SensorTable]) -> list[NDArray[np.bool_]]:
    """Each table's labels: 0 sober and 1 drunk, or, as in the paper's data, 1 sober and 2 drunk."""
    codes = []
    for table in tables:
        if table.labels is None:
            raise InputError(f"{table.source}: no column named label; add one (0 sober, 1 drunk)")
        spellings, inverse = np.unique(table.labels, return_inverse=True)
        texts = [text.strip().lower().removesuffix(".0").removesuffix(",0") for text in spellings]
        texts = [_WORDS.get(text, text) for text in texts]
        if strange := [text for text in texts if text not in ("0", "1", "2")]:
            raise InputError(
                f"{table.source}: the label {strange[0]!r} is unknown; use 0 sober and 1 drunk"
            )
        codes.append(np.array(list(map(int, texts)))[inverse])
    used = set(np.concatenate(codes).tolist())
    if {0, 2} <= used:
        raise InputError(f"{tables[0].source}: labels hold 0 and 2; use 0 sober and 1 drunk")
    return [code == (2 if 2 in used else 1) for code in codes]


def sober_rows(tables: Sequence[SensorTable], window: int) -> SoberRows:
    """Leaves out drunk rows, gaps, and columns that say nothing."""
    source = ", ".join(table.source for table in tables)
    channels = sorted({name for table in tables for name in table.channels})
    runs = [_without_drunk(table, table.columns(channels)) for table in tables]
    for table in tables:
        if ALCOHOL in channels and ALCOHOL not in table.channels:
            raise InputError(f"{table.source}: no column named {ALCOHOL}, as the others have")
    rows = np.concatenate(runs)
    needed = max(_MIN_ROWS, 4 * window, _ROWS_PER_CHANNEL * len(channels))
    if len(rows) < needed:
        raise InputError(f"{source}: {len(rows)} sober rows are too few; record {needed} or more")
    if ALCOHOL in channels:
        _blank_unsober_air(rows[:, channels.index(ALCOHOL)], source)
    rows[abs(rows) > 1e100] = np.nan  # their squares would overflow

    filled = np.isfinite(rows).mean(axis=0) >= 0.5
    complete = np.isfinite(rows[:, filled]).all(axis=1)
    if complete.sum() < needed:
        worst = channels[np.argmax(np.isnan(rows).sum(axis=0) * filled)]
        raise InputError(
            f"{source}: only {complete.sum()} rows have no gap, and {needed} are needed; "
            f"record more, or remove the column {worst}"
        )
    pieces = np.split(np.arange(len(rows)), np.cumsum([len(run) for run in runs])[:-1])
    runs = [rows[piece[complete[piece]]] for piece in pieces if complete[piece].any()]
    runs.sort(key=lambda run: (len(run), run[:100].tobytes()))

    useful = filled & [_varies(column) for column in np.concatenate(runs).T]
    for name, is_filled, is_useful in zip(channels, filled, useful, strict=True):
        fault = "constant or nearly so" if is_filled else "mostly empty"
        if name == ALCOHOL and not is_useful:
            raise InputError(f"{source}: {name} is {fault}; check that the MQ-3 is connected")
        if not is_useful:
            _log.warning("%s: %s is %s, and is left out", source, name, fault)
    if not useful.any():
        raise InputError(f"{source}: every column is constant or empty; check the sensors")
    return SoberRows(tuple(compress(channels, useful)), [run[:, useful] for run in runs])


def _varies(column: Array) -> bool:
    """Whether it would still vary with any quarter of the rows held out."""
    unusual = np.flatnonzero(column != np.median(column))
    return len(unusual) > 0 and unusual[-1] - unusual[0] > len(column) / 4


def _without_drunk(table: SensorTable, rows: Array) -> Array:
    """A log with a single label is what the user says it is: sober, unless the label is 2."""
    if table.labels is None:
        return rows
    labels = set(np.char.lower(np.char.strip(np.unique(table.labels))).tolist())
    if len(labels) == 1 and not labels & {"2", "2.0", "drunk"}:
        return rows
    [drunk] = drunk_rows([table])
    if drunk.any():
        _log.warning("%s: %d rows labelled drunk are left out", table.source, drunk.sum())
    return rows[~drunk]


def _blank_unsober_air(alcohol: Array, source: str) -> None:
    """Dropouts and bursts become gaps, so that neither widens the baseline."""
    if np.isnan(alcohol).all():
        return
    low, level, high = np.nanquantile(alcohol, [0.25, 0.5, 0.75])
    spread = (high - low) / 1.35
    alcohol[alcohol < dropout_level(level, spread)] = np.nan
    burst = alcohol > level + max(1.25 * abs(level), 8 * spread)
    if (level or spread) and burst.any():
        _log.warning("%s: %d rows read far above sober air, and are left out", source, burst.sum())
        alcohol[burst] = np.nan
