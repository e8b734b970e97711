"""One take through the live graph, with its cue, and a look at what was recorded."""

from collections.abc import Callable
from pathlib import Path

from rmdd_bringup.graph import Inputs, describe
from rmdd_bringup.params import GraphParams
from rmdd_bringup.supervisor import Supervisor
from rmdd_common import topics
from rmdd_common.errors import InputError
from rmdd_common.settings import Settings
from rmdd_common.trip import Trip
from rmdd_common.windows import Alert, Window
from rmdd_eval.capture.protocol import Take
from rmdd_io.bag_reader import Bag

LEAD_IN_S = 3.0
"""Of plain driving before the cue, so that each condition has an onset."""

_LEFT_OUT = ("alarm", "store", "overlay", "drunk")  # an alarm would wake the actor
_LEAST_RATE_HZ = 5
_LEAST_FACE_SHARE = 0.6


class _CuedTrip(Trip):
    def __init__(self, cue: Callable[[], None]) -> None:
        super().__init__()
        self._cues = [cue]

    def add(self, window: Window) -> list[Alert]:
        started = super().add(window)
        if self._cues and self.duration_s >= LEAD_IN_S:
            self._cues.pop()()
        return started


def take_settings(settings: Settings, folder: Path | str = "") -> Settings:
    without = {*settings.get(GraphParams).without, *_LEFT_OUT} - {"recorder"}
    return settings.updated(
        {"graph": {"without": sorted(without)}, "recorder": {"folder": str(folder), "media": "all"}}
    )


def record(
    inputs: Inputs,
    settings: Settings,
    folder: Path,
    duration_s: float,
    cue: Callable[[], None],
    say: Callable[[str], None],
) -> Trip:
    """The trip is shorter than `duration_s` if it was interrupted."""
    supervisor = Supervisor(describe(inputs, take_settings(settings, folder)), on_note=say)
    supervisor.trip = _CuedTrip(cue)
    return supervisor.run(duration_s)


def doubts(take: Take, trip: Trip, folder: Path) -> list[str]:
    """Reasons to record it again. None is about what was detected: that would flatter the study."""
    pictures = sum(1 for _ in Bag(folder).messages(topics.COMPRESSED_IMAGE))
    if not pictures:
        raise InputError("no pictures came from the camera; check --input with `rmdd doctor`")
    found = []
    if (rate_hz := pictures / trip.duration_s) < _LEAST_RATE_HZ:
        found.append(f"only {rate_hz:.1f} pictures a second were recorded")
    if next(Bag(folder).messages(topics.AUDIO), None) is None:
        found.append("no sound was recorded")
    if not (take.b or take.f or take.v) and trip.availability["face"] < _LEAST_FACE_SHARE:
        found.append(f"the face was in view {trip.availability['face']:.0%} of the time")
    return found
