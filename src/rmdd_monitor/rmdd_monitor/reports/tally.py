"""Counts over a set of trips: hours, alerts by cause and time of day, and blind time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from rmdd_common.causes import CRITICAL, DEGRADED
from rmdd_monitor.trip_record import TripRecord

K = TypeVar("K", bound=Hashable)

THEMES = {
    "Fatigue": ("microsleep", "sleep", "unresponsive", "drowsiness"),
    "Distraction": ("distraction",),
    "Phone": ("phone",),
    "Alcohol": ("alcohol",),
    "Other": (),
}
_THEME_OF = {cause: theme for theme, causes in THEMES.items() for cause in causes}

_BLOCK_S = 3 * 3600
BLOCKS = tuple(f"{hour:02}\N{EN DASH}{hour + 3:02}" for hour in range(0, 24, 3))
LONG_DRIVE_S = 2 * 3600
TOO_BLIND = 0.2
"""With more blind time than this, few alerts say little."""


def theme_of(cause: str) -> str:
    return _THEME_OF.get(cause, "Other")


class Tally:
    """Alerts that were marked false, and the monitor's notices about itself, are not counted."""

    def __init__(self, trips: Sequence[TripRecord]) -> None:
        self.trips = trips
        self.hours = sum(trip.duration_s for trip in trips) / 3600
        self.late_hours = sum(max(trip.duration_s - LONG_DRIVE_S, 0) for trip in trips) / 3600
        self.block_hours = [0.0] * len(BLOCKS)
        self.causes: Counter[str] = Counter()
        self.late_causes: Counter[str] = Counter()
        self.block_causes: list[Counter[str]] = [Counter() for _ in BLOCKS]
        self.critical: Counter[str] = Counter()
        self.false = 0
        for trip in trips:
            self._add(trip)

    @property
    def rate(self) -> float:
        return per_hour(self.causes.total(), self.hours)

    def theme_rates(self) -> dict[str, float]:
        return {theme: per_hour(in_theme(self.causes, theme), self.hours) for theme in THEMES}

    def blind_hours(self, branch: str = "face") -> float:
        return sum(trip.blind_s(branch) for trip in self.trips) / 3600

    def blind_share(self, branch: str = "face") -> float:
        return self.blind_hours(branch) / (self.hours or 1)

    def _add(self, trip: TripRecord) -> None:
        start_s = trip.started_at + trip.utc_offset_s
        end_s = start_s + trip.duration_s
        for block in range(int(start_s // _BLOCK_S), int(end_s // _BLOCK_S) + 1):
            inside_s = min(end_s, (block + 1) * _BLOCK_S) - max(start_s, block * _BLOCK_S)
            self.block_hours[block % len(BLOCKS)] += inside_s / 3600
        for alert in trip.alerts:
            if alert.is_false:
                self.false += 1
            elif alert.cause != DEGRADED:
                self.causes[alert.cause] += 1
                block = int((start_s + alert.start_s) // _BLOCK_S)
                self.block_causes[block % len(BLOCKS)][alert.cause] += 1
                if alert.level == CRITICAL:
                    self.critical[alert.cause] += 1
                if alert.start_s > LONG_DRIVE_S:
                    self.late_causes[alert.cause] += 1


def tally_by(trips: Iterable[TripRecord], key: Callable[[TripRecord], K]) -> dict[K, Tally]:
    groups = defaultdict(list)
    for trip in trips:
        groups[key(trip)].append(trip)
    return {name: Tally(group) for name, group in groups.items()}


def in_theme(causes: Counter[str], theme: str) -> int:
    return sum(count for cause, count in causes.items() if theme_of(cause) == theme)


def per_hour(count: int, hours: float) -> float:
    return count / hours if hours > 0 else 0.0


def excess(count: int, hours: float, all_count: int, all_hours: float) -> float:
    """How many standard deviations a part's alerts are above its hours' binomial share."""
    share = hours / all_hours
    return (count - all_count * share) / (all_count * share * (1 - share)) ** 0.5


def stands_out(count: int, hours: float, all_count: int, all_hours: float) -> bool:
    """Whether a part of the driving has clearly more than its share of the alerts.

    The bar is high because alerts come in bunches, and because many parts are looked at.
    """
    if count < 5 or not 0 < hours < all_hours - 1e-6:
        return False
    higher = count / hours >= 1.25 * (all_count - count) / (all_hours - hours)
    return higher and excess(count, hours, all_count, all_hours) > 3
