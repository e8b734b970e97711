"""The vision node: camera frames to Behavior."""

from rclpy.serialization import deserialize_message
from rmdd_msgs.msg import FaceState
from std_msgs.msg import Header

from rmdd_common import topics
from rmdd_common.inputs import Frame
from rmdd_common.readings import FaceReading
from rmdd_common.ros.image_node import ImageNode
from rmdd_common.ros.process import run_node
from rmdd_vision.branch import VisionBranch
from rmdd_vision.params import VisionParams


class VisionNode(ImageNode[VisionParams]):
    params_type = VisionParams

    def setup(self) -> None:
        self._branch = VisionBranch(self.params)
        self._face = b""  # serialised: three in four are never read
        self.open_branch("behavior")
        self.subscribe(topics.FACE, self._on_face, raw=True)
        self.watch(self.params.image_topic, self.params.rate_hz)

    def on_frame(self, frame: Frame, header: Header) -> None:
        face = None
        state = deserialize_message(self._face, FaceState) if self._face else None
        if state and state.header.frame_id == header.frame_id:
            face = FaceReading(time_s=state.time_s, head_box=tuple(state.head_box))
        self.publish(self._branch.update(frame, face), header)

    def _on_face(self, message: bytes) -> None:
        self._face = message


def main() -> int:
    return run_node(VisionNode)
