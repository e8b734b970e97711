"""What the branches give out. Each class mirrors a message of `rmdd_msgs`, field for field."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import nan
from typing import Self

from rmdd_common.causes import EVIDENCE_LEVELS, NOTICE


@dataclass(frozen=True)
class Event:
    """Something the driver did. While it lasts it is repeated with the same kind and start."""

    kind: str
    start_s: float
    end_s: float


@dataclass(frozen=True, kw_only=True)
class Reading:
    """One branch's verdict: all that fusion needs of it."""

    branch: str
    time_s: float
    score: float = 0.0
    available: bool = True
    reason: str = ""
    evidence: Mapping[str, float] = field(default_factory=dict)
    support: Mapping[str, float] = field(default_factory=dict)
    events: tuple[Event, ...] = ()

    def shifted(self, by_s: float) -> Self:
        """The same reading on another clock."""
        events = (Event(e.kind, e.start_s + by_s, e.end_s + by_s) for e in self.events)
        return replace(self, time_s=self.time_s + by_s, events=tuple(events))


def score_of(evidence: Mapping[str, float]) -> float:
    """The greatest evidence, notices aside."""
    return max(
        (value for cause, value in evidence.items() if EVIDENCE_LEVELS.get(cause) != NOTICE),
        default=0.0,
    )


@dataclass(frozen=True, kw_only=True)
class FaceReading(Reading):
    branch: str = "face"
    quality: float = 0.0
    eye_aspect_ratio: float = nan
    mouth_aspect_ratio: float = nan
    eye_closure: float = nan
    pitch_deg: float = nan
    yaw_deg: float = nan
    roll_deg: float = nan
    gaze_pitch_deg: float = nan
    gaze_yaw_deg: float = nan
    off_road_deg: float = nan
    perclos: float = nan
    yawns_per_min: float = nan
    head_down_share: float = nan
    pupil_ratio: float = nan
    head_box: tuple[float, ...] = ()
    outline: tuple[float, ...] = ()


@dataclass(frozen=True)
class Detection:
    """An object, with its box as x1, y1, x2, y2 in shares of the picture."""

    label: str
    score: float
    box: tuple[float, ...]


@dataclass(frozen=True, kw_only=True)
class BehaviorReading(Reading):
    branch: str = "behavior"
    label: str = ""
    scores: Mapping[str, float] = field(default_factory=dict)
    objects: tuple[Detection, ...] = ()


@dataclass(frozen=True, kw_only=True)
class VoiceReading(Reading):
    branch: str = "voice"
    label: str = ""
    scores: Mapping[str, float] = field(default_factory=dict)
    speech_share: float = 0.0


@dataclass(frozen=True, kw_only=True)
class AlcoholReading(Reading):
    branch: str = "alcohol"
    statistic: float = nan
    limit: float = nan
    channels: Mapping[str, float] = field(default_factory=dict)


READING_TYPES: dict[str, type[Reading]] = {
    kind.branch: kind for kind in (FaceReading, BehaviorReading, VoiceReading, AlcoholReading)
}
