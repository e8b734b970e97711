"""What fusion gives out. `Window` mirrors the Risk message, and `Alert` the Alert message."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from rmdd_common.readings import Reading


@dataclass(frozen=True, kw_only=True)
class Alert:
    id: str
    time_s: float
    cause: str
    level: str
    active: bool = True
    detail: str = ""


@dataclass(frozen=True, kw_only=True)
class Window:
    """One tick of fusion with all of its inputs. A trip's time 0 is its first window's."""

    time_s: float
    index: int
    speed_mps: float
    readings: tuple[Reading, ...]
    available: bool
    risk: float
    threshold: float
    causes: Mapping[str, float]
    contributions: Mapping[str, float]
    alerts: tuple[Alert, ...]


def alert_changes(before: Sequence[Alert], after: Sequence[Alert]) -> list[Alert]:
    """The alerts that started between two windows, then those that ended, as inactive."""
    started = [alert for alert in after if alert not in before]
    return started + [replace(alert, active=False) for alert in before if alert not in after]
