"""The player node: files or a bag, in real time, in place of camera, microphone and sensors."""

import threading
import time
from typing import Any

from std_msgs.msg import Float64

from rmdd_common import topics
from rmdd_common.inputs import Frame, SensorRow, Sound
from rmdd_common.readings import READING_TYPES
from rmdd_common.ros.messages import audio_message, to_message
from rmdd_common.ros.node import RmddNode
from rmdd_common.ros.process import run_node
from rmdd_io.params import PlayerParams
from rmdd_io.playlist import Item, Playlist, due_s
from rmdd_io.ros.images import image_message

_GIVE_UP_WAITING_S = 60.0
_SETTLE_S = 0.2  # for the last node's other topics to be matched
_MAX_LATE_S = 0.25


class PlayerNode(RmddNode[PlayerParams]):
    params_type = PlayerParams

    def setup(self) -> None:
        params = self.params
        played = [
            *[topics.IMAGE] * bool(params.video),
            *[topics.AUDIO] * bool(params.audio),
            *[topics.SENSORS] * bool(params.sensors),
            *[*topics.BRANCH_TOPICS.values()] * bool(params.readings),
        ]
        self._outputs = {topic: self.publisher(topic) for topic in played}
        self._start_out = self.publisher(topics.PLAYER_START)
        self._waiting = set() if params.started_s else set(params.wait_for)
        self._ready, self._stop = threading.Event(), threading.Event()
        self._error: Exception | None = None
        if self._waiting:
            self.subscribe(topics.DIAGNOSTICS, self._on_diagnostics)
        else:
            self._ready.set()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._stop.set()
        self._ready.set()
        self._thread.join()
        if self._error:
            raise self._error

    def _on_diagnostics(self, message: Any) -> None:
        self._waiting -= {status.name.rpartition("/")[2] for status in message.status}
        if not self._waiting:
            self._ready.set()

    def _run(self) -> None:
        try:
            self._play()
        except Exception as error:  # raised again on the main thread
            self._error = error
        self.finished = True

    def _play(self) -> None:
        playlist, start_s, dropped = Playlist(self.params), None, 0
        for item in playlist:
            start_s = start_s or self._start()
            late_s = time.monotonic() - start_s - due_s(item)
            if self._stop.wait(max(-late_s, 0)):
                return
            if late_s > _MAX_LATE_S:
                self.health.values["dropped"] = dropped = dropped + 1
            else:
                self._send(item, start_s)
                self.health.count(max(late_s, 0))
        for note in playlist.notes:
            self.tell(note)

    def _start(self) -> float:
        if not self._ready.wait(_GIVE_UP_WAITING_S):
            self.tell(f"playing without {', '.join(sorted(self._waiting))}, which did not start")
        self._stop.wait(_SETTLE_S)
        start_s = self.params.started_s or time.monotonic()
        self._start_out.publish(Float64(data=start_s))
        return start_s

    def _send(self, item: Item, start_s: float) -> None:
        header = self.header(start_s + item.time_s)
        if isinstance(item, Frame):
            header.frame_id = "camera"
            self._outputs[topics.IMAGE].publish(image_message(item.image, header))
        elif isinstance(item, Sound):
            self._outputs[topics.AUDIO].publish(audio_message(item, header))
        elif isinstance(item, SensorRow):
            output = self._outputs[topics.SENSORS]
            output.publish(to_message(output.msg_type, item, header))
        else:
            output = self._outputs[topics.BRANCH_TOPICS[item.branch]]
            reading = READING_TYPES[item.branch](**vars(item.shifted(start_s)))
            output.publish(to_message(output.msg_type, reading, header))


def main() -> int:
    return run_node(PlayerNode)
