"""The base of the branch nodes that watch a camera."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from std_msgs.msg import Header

from rmdd_common import topics
from rmdd_common.errors import InputError
from rmdd_common.health import ERROR
from rmdd_common.inputs import Frame
from rmdd_common.pictures import picture_of
from rmdd_common.ros.branch_node import BranchNode
from rmdd_common.ros.node import P, RmddNode
from rmdd_common.timing import RateLimit


def subscribe_camera(node: RmddNode[Any], topic: str, callback: Callable[[Any], None]) -> None:
    """Hear `topic`, or `topic/compressed` where that is all the camera offers.

    Subscribing to both from the start would make a camera that offers both compress for nothing.
    """
    if topic.endswith("/compressed"):
        node.subscribe(replace(topics.COMPRESSED_IMAGE, name=topic), callback)
        return
    raw = node.subscribe(replace(topics.IMAGE, name=topic), callback).topic_name
    compressed = replace(topics.COMPRESSED_IMAGE, name=f"{raw}/compressed")

    def look_for_compressed() -> None:
        if not node.count_publishers(raw) and node.count_publishers(compressed.name):
            node.subscribe(compressed, callback)
            timer.cancel()

    timer = node.every(0.5, look_for_compressed)


class ImageNode(BranchNode[P]):
    """A subclass calls `open_branch` and `watch` in `setup`, and is then given frames."""

    def watch(self, topic: str, rate_hz: float) -> None:
        self._limit = RateLimit(rate_hz)
        subscribe_camera(self, topic, self._on_image)

    def on_frame(self, frame: Frame, header: Header) -> None:
        raise NotImplementedError

    def _on_image(self, message: Any) -> None:
        capture = self.captured(message.header)
        if capture is None or not self._limit.admits(capture.time_s):
            return
        try:
            picture = picture_of(message)
        except InputError as error:
            self.health.trouble("picture", str(error), ERROR)
            return
        self.health.trouble("picture", "")
        self.on_frame(Frame(capture.time_s, picture), capture.header)
