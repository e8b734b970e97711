"""The face node: camera frames to FaceState, and the driver's baseline to and from the store."""

from rmdd_msgs.msg import Baseline
from std_msgs.msg import Header

from rmdd_common import topics
from rmdd_common.convert import table_of
from rmdd_common.inputs import Frame
from rmdd_common.ros.image_node import ImageNode
from rmdd_common.ros.messages import named_values
from rmdd_common.ros.process import run_node
from rmdd_face.branch import FaceBranch
from rmdd_face.params import FaceParams

_BASELINE_PERIOD_S = 10.0


class FaceNode(ImageNode[FaceParams]):
    params_type = FaceParams

    def setup(self) -> None:
        self._branch = FaceBranch(self.params)
        self._driver = ""
        self.open_branch("face")
        self._learned = self.publisher(topics.LEARNED_BASELINE)
        self.subscribe(topics.STORED_BASELINE, self._on_stored)
        self.every(_BASELINE_PERIOD_S, self._publish_baseline)
        self.watch(self.params.image_topic, self.params.rate_hz)

    def on_frame(self, frame: Frame, header: Header) -> None:
        self.publish(self._branch.update(frame), header)

    def close(self) -> None:
        self._branch.close()

    def _on_stored(self, message: Baseline) -> None:
        if message.driver != self._driver:  # a restarted store repeats itself
            self._driver = message.driver
            self._branch.adopt(table_of(message.values))

    def _publish_baseline(self) -> None:
        if values := named_values(self._branch.baseline()):
            self._learned.publish(
                Baseline(header=self.header(), driver=self._driver, values=values)
            )


def main() -> int:
    return run_node(FaceNode)
