"""The recorder node: the graph's topics into a rosbag2 bag."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from rclpy.serialization import deserialize_message, serialize_message
from rmdd_msgs.msg import Alert

from rmdd_common import topics
from rmdd_common.errors import InputError
from rmdd_common.health import ERROR
from rmdd_common.ros.node import RmddNode
from rmdd_common.ros.process import run_node
from rmdd_common.timing import RateLimit
from rmdd_common.topics import Topic
from rmdd_io import automatic_bags
from rmdd_io.params import RATE_HZ, RecorderParams
from rmdd_io.recording import SCORES, Recording, new_run_id

_OTHERS = (topics.SENSORS, topics.DIAGNOSTICS)


class RecorderNode(RmddNode[RecorderParams]):
    """Trouble with the disk stops the recording, and nothing else."""

    params_type = RecorderParams

    def setup(self) -> None:
        params = self.params
        self._recording: Recording | None = None
        self._begun = False
        self._begin()
        for topic in (*SCORES, *_OTHERS):
            self.subscribe(topic, partial(self._on_message, topic), raw=True)
        if params.media != "none":
            from rmdd_common.ros.image_node import subscribe_camera  # loads OpenCV

            self._limit = RateLimit(RATE_HZ)
            subscribe_camera(self, params.image_topic, self._on_image)
            self.subscribe(topics.AUDIO, partial(self._on_message, topics.AUDIO), raw=True)
        self.every(1.0, self._flush)
        self.every(5.0, self._describe)
        if not params.folder:
            self.every(60.0, self._tidy)

    def close(self) -> None:
        recording, self._recording = self._recording, None
        if recording:
            with self._disk():
                recording.bag.close()

    def _begin(self) -> None:
        """Open the bag once there is a time: a simulated clock reads 0 until its first message."""
        if not self._begun and self.now_s():
            self._begun = True
            # Bag time follows the steady clock, so a step of the wall clock leaves it in order.
            self._offset_s = self.wall_s() - self.now_s()
            with self._disk():
                self._open()

    def _open(self) -> None:
        params = self.params
        if params.folder:
            self._folder = Path(params.folder)
        else:
            self._folder = automatic_bags.automatic_folder(params.run_id or new_run_id())
            params = replace(params, run_id=self._folder.name)
            automatic_bags.finish_cut_bags(self._folder)
            automatic_bags.tidy(params.max_automatic_mib << 20, self._folder)
        self._recording = Recording(
            self._folder,
            params,
            self._now_ns(),
            _OTHERS,
            self.resolve_topic_name,
            not params.folder,
        )

    def _now_ns(self) -> int:
        return round((self.now_s() + self._offset_s) * 1e9)

    def _on_message(self, topic: Topic, data: bytes) -> None:
        self._begin()
        if self._recording:
            self._recording.add(topic, self._now_ns(), data)
            self.health.count()
            if topic is topics.ALERT and deserialize_message(data, Alert).active:
                self._recording.alert_started(self._now_ns())

    def _on_image(self, message: Any) -> None:
        from rmdd_common.pictures import picture_of
        from rmdd_io.ros.images import jpeg_message

        if not self._limit.admits(self.now_s()):
            return
        if hasattr(message, "encoding"):
            try:
                message = jpeg_message(picture_of(message), message.header)
            except InputError:  # the face node reports it
                return
        self._on_message(topics.COMPRESSED_IMAGE, serialize_message(message))

    def _flush(self) -> None:
        if self._recording:
            with self._disk():
                self._recording.bag.flush()

    def _describe(self) -> None:
        if self._recording:
            with self._disk():
                self._recording.bag.describe()

    def _tidy(self) -> None:
        if self._recording:
            with self._disk():
                if not automatic_bags.tidy(self.params.max_automatic_mib << 20, self._folder):
                    self.close()
                    self._stopped("this trip alone fills recorder.max_automatic_mib")

    @contextmanager
    def _disk(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if self._recording:
                self._recording.bag.abandon()
            self._recording = None
            self._stopped(error.strerror or str(error))

    def _stopped(self, cause: str) -> None:
        note = f"recording stopped: {cause}; alerts carry on"
        self.health.trouble("disk", note, ERROR)
        self.tell(note)


def main() -> int:
    return run_node(RecorderNode)
