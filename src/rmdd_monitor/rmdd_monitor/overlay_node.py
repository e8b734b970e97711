"""Publishes the annotated picture and the markers, and hears nothing while nobody watches."""

import array
from dataclasses import replace
from typing import Any

from sensor_msgs.msg import Image

from rmdd_common import topics
from rmdd_common.errors import InputError
from rmdd_common.readings import BehaviorReading, FaceReading
from rmdd_common.ros.node import RmddNode
from rmdd_common.ros.process import run_node
from rmdd_common.timing import RateLimit
from rmdd_common.topics import Topic
from rmdd_common.windows import Window
from rmdd_monitor.endpoints import ANNOTATED_IMAGE, MARKERS
from rmdd_monitor.params import OverlayParams
from rmdd_monitor.ros.latest import Latest, listen
from rmdd_monitor.trip_record import GAP_S
from rmdd_monitor.wording import alert_text

_SIDE = 640
_MARKER_PERIOD_S = 0.2


class OverlayNode(RmddNode[OverlayParams]):
    """OpenCV is loaded for the first watcher, so an unwatched node stays small."""

    params_type = OverlayParams

    def setup(self) -> None:
        self._face = Latest(FaceReading, 0.5)
        self._behavior = Latest(BehaviorReading, 1.0)
        self._window = Latest(Window, GAP_S)
        self._limit = RateLimit(self.params.rate_hz)
        self._image_out = self.publisher(ANNOTATED_IMAGE)
        self._markers_out = self.publisher(MARKERS)
        self._heard: dict[Topic, Any] = {}
        self._marker_timer = self.every(_MARKER_PERIOD_S, self._publish_markers)
        self._marker_timer.cancel()
        self.every(1.0, self._follow_watchers)

    def _follow_watchers(self) -> None:
        wanted: dict[Topic, Any] = {}
        pictures = self._image_out.get_subscription_count()
        markers = self._markers_out.get_subscription_count()
        if pictures or markers:
            wanted |= {topics.FACE: self._face.hear, topics.RISK: self._window.hear}
        if pictures:
            wanted |= {topics.BEHAVIOR: self._behavior.hear, self._camera(): self._on_image}
        for topic in self._heard.keys() - wanted.keys():
            self.destroy_subscription(self._heard.pop(topic))
        for topic in wanted.keys() - self._heard.keys():
            self._heard[topic] = listen(self, topic, wanted[topic])
        if not markers:
            self._marker_timer.cancel()
        elif self._marker_timer.is_canceled():
            self._marker_timer.reset()

    def _camera(self) -> Topic:
        name = self.resolve_topic_name(self.params.image_topic.removesuffix("/compressed"))
        if self.count_publishers(name) and not self.params.image_topic.endswith("/compressed"):
            return replace(topics.IMAGE, name=name)
        return replace(topics.COMPRESSED_IMAGE, name=f"{name}/compressed")

    def _on_image(self, message: Any) -> None:
        from rmdd_common.pictures import picture_of
        from rmdd_monitor.annotate import annotate, caption, fitted

        started_s = self.now_s()
        if not self._limit.admits(started_s):
            return
        try:
            picture = fitted(picture_of(message), _SIDE, _SIDE)
        except InputError:  # the face node reports it
            return
        camera = message.header.frame_id
        annotate(picture, self._face.value(camera), self._behavior.value(camera))
        caption(picture, _state_text(self._window.value()))
        height, width = picture.shape[:2]
        image = Image(header=message.header, height=height, width=width, encoding="bgr8")
        image.step, image.data = 3 * width, array.array("B", picture.tobytes())
        self._image_out.publish(image)
        self.health.count(self.now_s() - started_s)

    def _publish_markers(self) -> None:
        from rmdd_monitor.ros.markers import FRAME, markers_of

        header = self.header(frame_id=FRAME)
        self._markers_out.publish(markers_of(header, self._face.value(), self._window.value()))


def _state_text(window: Window | None) -> str:
    if not window or not window.available:
        return "Not monitoring"
    return f"Risk {window.risk:.2f}  {alert_text(window.alerts)}".rstrip()


def main() -> int:
    return run_node(OverlayNode)
