"""Records an offline analysis as the live graph would have."""

import time
from pathlib import Path
from typing import Any

from rclpy.serialization import serialize_message
from rclpy.time import Time
from rmdd_msgs.msg import Alert as AlertMessage
from std_msgs.msg import Header

from rmdd_common import topics
from rmdd_common.inputs import Frame, SensorRow, Sound
from rmdd_common.readings import Reading
from rmdd_common.ros.messages import audio_message, to_message
from rmdd_common.ros.node import message_type
from rmdd_common.topics import Topic
from rmdd_common.windows import Alert, Window, alert_changes
from rmdd_io.params import RecorderParams
from rmdd_io.recording import Recording
from rmdd_io.ros.images import jpeg_message


class OfflineRecording:
    def __init__(self, params: RecorderParams) -> None:
        self._start_ns = time.time_ns()
        self._recording = Recording(Path(params.folder), params, self._start_ns, (topics.SENSORS,))
        self._origin_s: float | None = None
        self._standing: tuple[Alert, ...] = ()

    def add(self, item: Frame | Sound | SensorRow | Reading | Window) -> None:
        if self._origin_s is None:
            self._origin_s = item.time_s if isinstance(item, Window) else 0.0
        time_ns = self._start_ns + round((item.time_s - self._origin_s) * 1e9)
        header = Header(stamp=Time(nanoseconds=time_ns).to_msg())
        if isinstance(item, Frame):
            self._write(topics.COMPRESSED_IMAGE, time_ns, jpeg_message(item.image, header))
        elif isinstance(item, Sound):
            time_ns += round((item.end_s - item.time_s) * 1e9)  # live, it arrives when it ends
            self._write(topics.AUDIO, time_ns, audio_message(item, header))
        else:
            if isinstance(item, Reading):
                topic = topics.BRANCH_TOPICS[item.branch]
            else:
                topic = topics.RISK if isinstance(item, Window) else topics.SENSORS
            self._write(topic, time_ns, to_message(message_type(topic), item, header))
        if isinstance(item, Window):
            for alert in alert_changes(self._standing, item.alerts):
                self._write(topics.ALERT, time_ns, to_message(AlertMessage, alert, header))
                if alert.active:
                    self._recording.alert_started(time_ns)
            self._standing = item.alerts
            if item.index % 40 == 0:
                self._recording.bag.flush(sync=False)

    def close(self) -> None:
        self._recording.bag.close()

    def _write(self, topic: Topic, time_ns: int, message: Any) -> None:
        self._recording.add(topic, time_ns, serialize_message(message))
