"""Publishes the alcohol branch's verdict on each row of sensor values."""

from dataclasses import replace
from typing import Any

from rclpy.serialization import deserialize_message
from rmdd_msgs.msg import FaceState

from rmdd_common import topics
from rmdd_common.convert import table_of
from rmdd_common.errors import InputError
from rmdd_common.health import ERROR
from rmdd_common.inputs import SensorRow
from rmdd_common.ros.branch_node import BranchNode
from rmdd_common.ros.process import run_node
from rmdd_drunk.branch import AlcoholBranch
from rmdd_drunk.params import DrunkParams

_SILENT_S = 3.8  # longer than the sensor node ever waits, and shorter than fusion does


class DrunkNode(BranchNode[DrunkParams]):
    params_type = DrunkParams

    def setup(self) -> None:
        self._path = self.params.model_path()
        self._saved_ns = self._model_stamp()
        self._branch = AlcoholBranch(self.params)
        self._published_s = self.now_s()
        self._face = b""
        self.open_branch("alcohol")
        self.subscribe(topics.SENSORS, self._on_row)
        self.subscribe(replace(topics.FACE, reliable=False), self._on_face, raw=True)
        self.every(0.5, self._on_tick)

    def _on_row(self, message: Any) -> None:
        if capture := self.captured(message.header):
            if self._face:
                face, self._face = deserialize_message(self._face, FaceState), b""
                self._branch.see_pupil(face.time_s, face.pupil_ratio)
            row = SensorRow(capture.time_s, table_of(message.channels))
            self.publish(self._branch.update(row), capture.header)
            self._published_s = self.now_s()

    def _on_face(self, serialised: bytes) -> None:
        self._face = serialised  # faces come far faster than rows, so most are never decoded

    def _on_tick(self) -> None:
        if (saved_ns := self._model_stamp()) != self._saved_ns:
            self._saved_ns = saved_ns
            self._adopt_calibration()
        if self.now_s() - self._published_s > _SILENT_S:
            self._published_s = self.now_s()
            self.publish(self._branch.update(SensorRow(self._published_s, {})))

    def _adopt_calibration(self) -> None:
        try:
            self._branch = AlcoholBranch(self.params)
            self.health.trouble("model", "")
        except InputError as error:
            self.health.trouble("model", str(error), ERROR)

    def _model_stamp(self) -> int:
        return self._path.stat().st_mtime_ns if self._path.exists() else 0


def main() -> int:
    return run_node(DrunkNode)
