"""PERCLOS, yawn rate and head-down share over the last minute."""

from math import nan

from rmdd_common.timing import ramp
from rmdd_face.params import FaceParams
from rmdd_face.sliding import SlidingSum

_YAWNS_PER_MIN = 1.3, 3.5  # one adds nothing, two a little, and three alert
_HEAD_DOWN_SHARE = 0.25, 0.65
_LEAST_WINDOW_S = 10.0
_PERCLOS = 0.6, 1.2  # times `drowsy_perclos`, which so gives fusion's 0.65


class Drowsiness:
    def __init__(self, params: FaceParams) -> None:
        self._params = params
        self._read, self._shut, self._posed, self._down, self._yawns = (
            SlidingSum(params.window_s) for _ in range(5)
        )

    def update(
        self, time_s: float, elapsed_s: float, shut_s: float | None, down: bool | None, yawn: bool
    ) -> None:
        """None stands for what could not be seen."""
        self._read.add(time_s, elapsed_s * (shut_s is not None))
        self._shut.add(time_s, shut_s or 0.0)
        self._posed.add(time_s, elapsed_s * (down is not None))
        self._down.add(time_s, elapsed_s * bool(down))
        self._yawns.add(time_s, yawn)

    @property
    def perclos(self) -> float:
        return min(self._shut.total / self._read.total, 1.0) if self._read.total else nan

    @property
    def head_down_share(self) -> float:
        return self._down.total / self._posed.total if self._posed.total else nan

    @property
    def yawns_per_min(self) -> float:
        return self._yawns.total * 60 / self._params.window_s

    def evidence(self) -> float:
        """Time not yet seen counts as alert, as single closures have their own causes.

        Without those, as in the paper, the shares are of the time seen so far.
        """
        window_s = self._params.window_s
        if not self._params.timed_causes:
            window_s = max(self._read.total, self._posed.total, _LEAST_WINDOW_S)
        eyes = ramp(self._shut.total / window_s / self._params.drowsy_perclos, *_PERCLOS)
        yawns = ramp(self.yawns_per_min, *_YAWNS_PER_MIN)
        head = ramp(self._down.total / window_s, *_HEAD_DOWN_SHARE)
        return 1 - (1 - eyes) * (1 - yawns) * (1 - head)
