"""What one picture shows."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from rmdd_common.readings import Detection
from rmdd_vision.boxes import Box
from rmdd_vision.labels import BEHAVIORS, GROUPS, OBJECTS, members

_LIKELY = 0.25


@dataclass(frozen=True)
class Hints:
    """What earlier frames and the face branch say of a picture."""

    seat: Box | None = None
    """Where the driver's head was last, in pixels."""
    seated: bool = False
    """It is known to be there now."""
    view: str = ""
    """The last view, which only saves time."""
    follows: bool = False
    """The last picture judged was of this camera, a moment ago."""


@dataclass(frozen=True)
class Verdict:
    """Boxes are in pixels."""

    reason: str = ""
    """Why nothing can be said of the behaviour."""
    view: str = ""
    scores: Mapping[str, float] = field(default_factory=lambda: dict.fromkeys(BEHAVIORS, 0.0))
    objects: tuple[Detection, ...] = ()
    """The driver's, and not a passenger's."""
    head: Box | None = None

    def chance(self, label: str) -> float:
        """Of a behaviour, or of any in a group."""
        return min(sum(self.scores[member] for member in members(label)), 1.0)

    @property
    def label(self) -> str:
        """The likeliest behaviour. Ways of using a phone do not split its vote."""
        if self.reason:
            return ""
        rivals = ["phone", *(label for label in BEHAVIORS if label not in GROUPS["phone"])]
        return max(members(max(rivals, key=self.chance)), key=self.chance)

    @property
    def likely_objects(self) -> list[Detection]:
        """Those worth showing."""
        return [item for item in self.objects if item.score >= _LIKELY]

    @property
    def object_scores(self) -> dict[str, float]:
        return {
            name: max((item.score for item in self.objects if item.label == name), default=0.0)
            for name in OBJECTS
        }
