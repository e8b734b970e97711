"""What fusion gives out. `Window` mirrors the Risk message, and `Alert` the Alert message."""

from collections.abc import Mapping
from dataclasses import dataclass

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
