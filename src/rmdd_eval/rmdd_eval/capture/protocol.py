"""The takes of one participant: calibration, then the eight B/F/V conditions."""

from dataclasses import dataclass
from itertools import product

from rmdd_eval.fusion.study import CALIBRATION, PRIMARY

_HANDS = ("Keep both hands on the wheel.", "Hold a phone to your ear, as in a call.")
_EYES = (
    "Watch the road ahead, with the usual glances at the mirrors.",
    "Keep your head upright, and close your eyes for a slow count of four, again and again.",
)
_VOICE = (
    "Talk calmly, about the way here for instance.",
    "Speak angrily, as if to a driver who has just cut in.",
)


@dataclass(frozen=True)
class Take:
    name: str
    role: str
    b: int = 0
    f: int = 0
    v: int = 0

    @property
    def instructions(self) -> tuple[str, ...]:
        voice = "Stay silent and alert." if self.role == CALIBRATION else _VOICE[self.v]
        return _HANDS[self.b], _EYES[self.f], voice


def takes(calibrations: int, repeats: int, role: str = PRIMARY) -> list[Take]:
    """All eight conditions come before any is repeated, so that a short visit has them all."""
    return [Take(f"calibration_{n + 1}", CALIBRATION) for n in range(calibrations)] + [
        Take(f"b{b}f{f}v{v}_{n + 1}", role, b, f, v)
        for n in range(repeats)
        for b, f, v in product((0, 1), repeat=3)
    ]
