"""Publishes the cabin's sensors."""

from rmdd_common import topics
from rmdd_common.health import ERROR
from rmdd_common.ros.messages import to_message
from rmdd_common.ros.node import RmddNode
from rmdd_common.ros.process import run_node
from rmdd_io.sensor_hub import SensorHub
from rmdd_io.sensor_params import SensorParams


class SensorsNode(RmddNode[SensorParams]):
    params_type = SensorParams

    def setup(self) -> None:
        self._hub = SensorHub(self.params.sources)
        self._output = self.publisher(topics.SENSORS)
        self.every(1 / self.params.rate_hz, self._publish)

    def diagnose(self) -> None:
        for source, trouble in self._hub.troubles().items():
            self.health.trouble(source, trouble, ERROR)

    def close(self) -> None:
        self._hub.close()

    def _publish(self) -> None:
        if row := self._hub.take():
            self._output.publish(to_message(self._output.msg_type, row, self.header()))
            self.health.count()


def main() -> int:
    return run_node(SensorsNode)
