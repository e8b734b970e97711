"""All that the dashboard shows at one moment, and where it comes from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import isfinite, nan
from typing import Any, NamedTuple, Protocol

from rmdd_common.health import ERROR, Status
from rmdd_common.inputs import Picture
from rmdd_common.readings import AlcoholReading, BehaviorReading, FaceReading, VoiceReading
from rmdd_common.windows import Window
from rmdd_monitor.wording import gravest

HISTORY_S = 60.0
SILENT_S = 3.5
"""A node that has not reported for this long is shown as silent."""
SILENT = Status(ERROR, "silent: stopped, hung or restarting", {})

#: Each branch's reading, and how long one is worth showing.
READINGS: dict[str, tuple[Any, float]] = {
    "face": (FaceReading, 0.5),
    "behavior": (BehaviorReading, 1.0),
    "voice": (VoiceReading, 3.0),
    "alcohol": (AlcoholReading, 5.0),
}


class Sample(NamedTuple):
    """One window, as the plot needs it."""

    time_s: float
    risk: float
    level: str
    cause: str

    @classmethod
    def of(cls, time_s: float, window: Window) -> "Sample":
        alert = gravest(window.alerts)
        risk = min(max(window.risk, 0), 1) if window.available and isfinite(window.risk) else nan
        return cls(time_s, risk, alert.level if alert else "", alert.cause if alert else "")


@dataclass(frozen=True)
class View:
    """The part that changes with every frame."""

    picture: Picture | None = None
    face: FaceReading | None = None
    behavior: BehaviorReading | None = None


@dataclass(frozen=True)
class Scene:
    """The part that changes with every window."""

    time_s: float = 0.0
    window: Window | None = None
    """None before the first, and when they have stopped."""
    readings: Mapping[str, Any] = field(default_factory=dict)
    history: Sequence[Sample] = ()
    span_s: tuple[float, float] = (-HISTORY_S, 0.0)
    """The plot's range."""
    nodes: Mapping[str, Status] = field(default_factory=dict)
    live: bool = True


class Source(Protocol):
    def view(self) -> View: ...

    def scene(self) -> Scene: ...


def statuses_of(diagnostics: Any) -> dict[str, Status]:
    """The product's entries in a DiagnosticArray, from rclpy or rosbags, by full node name."""
    return {
        entry.name: Status(
            ord(entry.level) if isinstance(entry.level, bytes) else entry.level,
            entry.message,
            {pair.key: pair.value for pair in entry.values},
        )
        for entry in diagnostics.status
        if entry.hardware_id == "rmdd"
    }
