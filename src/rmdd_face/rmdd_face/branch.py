"""The face branch: frames in, readings out."""

from collections.abc import Mapping
from dataclasses import replace

from rmdd_common.inputs import Frame
from rmdd_common.readings import FaceReading
from rmdd_face.monitor import FaceMonitor
from rmdd_face.params import FaceParams
from rmdd_face.perception import FacePerception


class FaceBranch:
    def __init__(self, params: FaceParams) -> None:
        self._perception = FacePerception(params)
        self._monitor = FaceMonitor(params)
        self._last = FaceReading(time_s=0.0, available=False, reason="no picture yet")

    def update(self, frame: Frame) -> FaceReading:
        if measures := self._perception.measure(frame):
            self._last = self._monitor.update(measures)
            return self._last
        return replace(self._last, time_s=frame.time_s)

    def baseline(self) -> dict[str, float]:
        """What has been learned of the driver; empty until there is something worth storing."""
        return self._monitor.learned()

    def adopt(self, values: Mapping[str, float]) -> None:
        """Start on a driver, from their stored baseline or, given none, afresh."""
        self._monitor.adopt(values)

    def close(self) -> None:
        """The models hold no threads or files, so there is nothing to wait for."""
