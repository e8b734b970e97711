"""Where in the picture the driver sits, so that a passenger is never monitored instead."""

from dataclasses import dataclass
from math import hypot
from typing import Literal

from rmdd_common.timing import ramp

Side = Literal["right", "left"]

_REACH = 1.6  # how far a driver leans, in face sizes
_SCALES = (0.6, 1.7)
_SETTLING_S = 3.0


@dataclass(frozen=True)
class Place:
    """A face's centre and size, all as shares of the picture's width."""

    x: float
    y: float
    size: float

    def within(self, other: "Place", reach: float = _REACH) -> bool:
        near = hypot(self.x - other.x, self.y - other.y) < reach * other.size
        return near and _SCALES[0] < self.size / other.size < _SCALES[1]

    def towards(self, other: "Place", elapsed_s: float) -> "Place":
        share = min(elapsed_s / _SETTLING_S, 1.0)
        return Place(
            self.x + share * (other.x - self.x),
            self.y + share * (other.y - self.y),
            self.size + share * (other.size - self.size),
        )


@dataclass(frozen=True)
class Head:
    """What the finder takes for a head, whether or not the mesh sees a face in it."""

    place: Place
    score: float


def claim(place: Place, side: Side) -> float:
    """The driver is nearer the camera than those behind, and on the wheel's side of the picture."""
    across = _from_far_edge(place.x, side)
    return place.size * (0.4 + 0.6 * ramp(across, 0.2, 0.55) * ramp(across, 0.97, 0.85))


def unlikely(place: Place, side: Side) -> bool:
    """At the passenger's edge of a wide view, or small and high up as in the back seat."""
    beside = _from_far_edge(place.x, side) < 0.22 and place.size < 0.22
    return beside or (place.size < 0.11 and place.y < 0.1)


def on_far_side(x: float, side: Side) -> bool:
    """Further over than a driver's face gets by turning to the passenger."""
    return _from_far_edge(x, side) < 0.38


def _from_far_edge(x: float, side: Side) -> float:
    return x if side == "right" else 1 - x
