"""A sensor log's time column, as seconds on the clip's clock."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from math import nan

import numpy as np
from numpy.typing import NDArray

TIME_COLUMN = re.compile(
    r"((elapsed|date|up|unix|epoch)_?)?time(_?stamp)?(_(s|sec|seconds|ms|utc))?"
    r"|(t|elapsed|epoch)(_s|_ms)?|seconds|millis|ms|date"
)

_DAY_S = 86_400
_ALIGNED_S = 60.0  # a log that starts later than this counts from some other zero
_TIME_OF_DAY = re.compile(r"(?<![\d:+-])(\d\d?):(\d\d):(\d\d(?:[.,]\d+)?) *([ap]m)?", re.I)


def clock_seconds(cells: Sequence[str]) -> NDArray[np.float64]:
    """Dates and times as seconds, and NaN where there is none.

    Of a date that is not ISO 8601 only the time of day is read, so 01/02 is never guessed at.
    """
    return np.array([_clock_seconds(cell.strip()) for cell in cells])


def log_times(stamps: NDArray[np.float64], name: str, clock: bool) -> NDArray[np.float64] | None:
    """Times that never run backwards; None where the stamps do not tell the rows apart."""
    known = np.flatnonzero(np.isfinite(stamps))
    known = known[np.diff(stamps[known], prepend=nan) != 0]  # rows that share a stamp are spread
    steps = np.diff(stamps[known])
    if not (steps > 0).any():
        return None
    usual = np.median(steps[steps > 0])
    # Midnight, a restarted logger or a clock that was set: carry on at the usual pace.
    forward = np.concatenate([[0.0], np.cumsum(np.where(steps < 0, usual, steps))])
    first = stamps[known[0]]
    unit_s = 1.0 if clock else _unit_s(name, first, usual)
    start_s = first * unit_s if not clock and first * unit_s <= _ALIGNED_S else 0.0
    return np.interp(np.arange(len(stamps)), known, start_s + forward * unit_s)


def _unit_s(name: str, first: float, step: float) -> float:
    if name.endswith(("_s", "sec", "seconds")):
        return 1.0
    if name.endswith(("ms", "millis")) or first > 1e11 or step >= 100:  # Arduino's millis()
        return 1e-3
    spreadsheet_days = 30_000 < first < 80_000 and step < 1e-3
    return _DAY_S if spreadsheet_days else 1.0


def _clock_seconds(text: str) -> float:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        if not (match := _TIME_OF_DAY.search(text)):
            return nan
        hours = int(match[1]) % 12 + 12 * (match[4].lower() == "pm") if match[4] else int(match[1])
        return 3600 * hours + 60 * int(match[2]) + float(match[3].replace(",", "."))
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
