"""The dashboard's ear on the live graph. On a thread of its own, it only puts messages by."""

import time
from contextlib import suppress
from math import inf
from threading import Thread
from typing import Any

from rclpy.experimental import EventsExecutor
from rmdd_msgs.srv import MarkFalse, SetDriver

from rmdd_common import topics
from rmdd_common.convert import from_message
from rmdd_common.errors import InputError
from rmdd_common.health import Status
from rmdd_common.pictures import picture_of
from rmdd_common.ros.diagnostics import Task
from rmdd_common.ros.image_node import subscribe_camera
from rmdd_common.ros.node import RmddNode
from rmdd_common.timing import RateLimit
from rmdd_common.windows import Window
from rmdd_monitor.dashboard.scene import (
    HISTORY_S,
    READINGS,
    SILENT,
    SILENT_S,
    Sample,
    Scene,
    View,
    statuses_of,
)
from rmdd_monitor.endpoints import MARK_FALSE, SET_DRIVER
from rmdd_monitor.params import DashboardParams
from rmdd_monitor.ros.latest import Latest, listen
from rmdd_monitor.trip_record import GAP_S

_PICTURE_HZ = 16.0
_PICTURE_AGE_S = 1.0
_REPLY_S = 6.0
_FORGET_NODE_S = 600.0


class DashboardNode(RmddNode[DashboardParams]):
    """What the two threads share is replaced whole, never changed in place, so needs no lock."""

    params_type = DashboardParams

    def setup(self) -> None:
        self.driver = ""
        self._image: tuple[float, Any] = (-inf, None)
        self._window: tuple[float, Window | None] = (-inf, None)
        self._history: tuple[Sample, ...] = ()
        self._nodes: dict[str, tuple[float, Status]] = {}
        self._reply = (-inf, "")
        self._viewed = (-inf, View())
        self._limit = RateLimit(_PICTURE_HZ)
        self._readings = {branch: Latest(*kind) for branch, kind in READINGS.items()}
        subscribe_camera(self, self.params.image_topic, self._on_image)
        for branch, topic in topics.BRANCH_TOPICS.items():
            listen(self, topic, self._readings[branch].hear)
        listen(self, topics.RISK, self._on_risk)
        listen(self, topics.DIAGNOSTICS, self._on_diagnostics)
        self.subscribe(topics.STORED_BASELINE, lambda m: setattr(self, "driver", m.driver))
        self._set_driver = self.create_client(SetDriver, SET_DRIVER)
        self._mark_false = self.create_client(MarkFalse, MARK_FALSE)
        self._thread = Thread(target=self._spin, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self.finished = True
        self._thread.join()
        self.destroy_node()

    def view(self) -> View:
        """The same object until there is another picture."""
        heard_s, image = self._image
        fresh = time.monotonic() - heard_s < _PICTURE_AGE_S
        if fresh and heard_s == self._viewed[0]:
            return self._viewed[1]
        picture, camera = None, ""
        if fresh:
            with suppress(InputError):
                picture, camera = picture_of(image), image.header.frame_id
        face, behavior = (self._readings[name].value(camera) for name in ("face", "behavior"))
        self._viewed = heard_s, View(picture, face, behavior)
        return self._viewed[1]

    def scene(self) -> Scene:
        now_s = time.monotonic()
        heard_s, window = self._window
        nodes = {
            name: status if now_s - at_s < SILENT_S else SILENT
            for name, (at_s, status) in self._nodes.items()
            if now_s - at_s < _FORGET_NODE_S
        }
        return Scene(
            now_s,
            window if now_s - heard_s < GAP_S else None,
            {branch: latest.value() for branch, latest in self._readings.items()},
            self._history,
            (now_s - HISTORY_S, now_s),
            nodes,
        )

    def choose_driver(self, name: str) -> None:
        self._ask(self._set_driver, SetDriver.Request(name=name))

    def mark_false(self) -> None:
        self._ask(self._mark_false, MarkFalse.Request())

    def reply(self) -> str:
        at_s, text = self._reply
        return text if time.monotonic() - at_s < _REPLY_S else ""

    def _diagnostic_tasks(self) -> dict[str, Task]:
        """None: a view may close at any time, and must not then look like a failed node."""
        return {}

    def _ask(self, client: Any, request: Any) -> None:
        def say(text: str) -> None:
            self._reply = time.monotonic(), text[:1].upper() + text[1:]

        if client.service_is_ready():
            say("waiting for the store node")
            client.call_async(request).add_done_callback(lambda done: say(done.result().message))
        else:
            say("the store node is not running")

    def _spin(self) -> None:
        executor = EventsExecutor(context=self.context)
        executor.add_node(self)
        while not self.finished and self.context.ok():
            executor.spin_once(timeout_sec=0.25)
        executor.shutdown()

    def _on_image(self, message: Any) -> None:
        if self._limit.admits(now_s := time.monotonic()):
            self._image = now_s, message

    def _on_risk(self, message: Any) -> None:
        now_s, window = time.monotonic(), from_message(Window, message)
        recent = (sample for sample in self._history if now_s - sample.time_s < HISTORY_S)
        self._history = (*recent, Sample.of(now_s, window))
        self._window = now_s, window

    def _on_diagnostics(self, message: Any) -> None:
        ours = self.get_namespace().rstrip("/")
        self._nodes = self._nodes | {
            name: (time.monotonic(), status)
            for name, status in statuses_of(message).items()
            if "/" not in name or name.split()[-1].rpartition("/")[0] == ours
        }
