"""A trip's record and risk, read from its bag."""

from itertools import chain
from math import ceil, isfinite, nan
from pathlib import Path

from rmdd_common import topics
from rmdd_common.convert import stamp_seconds
from rmdd_common.errors import InputError
from rmdd_io.bag_reader import Bag
from rmdd_monitor.reports.trip import Trace
from rmdd_monitor.trip_record import GAP_S, TripBuilder, TripRecord

_MAX_POINTS = 400


def read_bag_trip(path: Path) -> tuple[TripRecord, Trace]:
    bag = Bag(path)
    windows = bag.windows()
    first = next(windows, None)
    if first is None:
        raise InputError(f"{path}: holds no RMDD scores; make them with `rmdd analyze --record`")
    trip = TripBuilder(TripRecord("bag"), first.time_s)
    trip.record.start_at(stamp_seconds(next(bag.messages(topics.RISK))[2].header.stamp))
    risk: list[tuple[float, float]] = []
    added = {}
    for window in chain([first], windows):
        before_s = trip.record.duration_s
        if not trip.add(window):
            continue
        if trip.record.duration_s - before_s > GAP_S:
            risk.append((before_s, nan))
        risk.append((trip.record.duration_s, window.risk if window.available else nan))
        for alert in window.alerts:
            if alert.id not in added:
                added[alert.id] = window.contributions
    source = path.resolve().name + " (cut short)" * bool(bag.notes())
    return trip.build(), Trace(source, _peaks(risk), first.threshold, added)


def _peaks(risk: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """Few enough points to draw, with no peak lost."""
    step = ceil(len(risk) / _MAX_POINTS) or 1
    runs = (risk[start : start + step] for start in range(0, len(risk), step))
    return [max(run, key=lambda point: point[1] if isfinite(point[1]) else -1) for run in runs]
