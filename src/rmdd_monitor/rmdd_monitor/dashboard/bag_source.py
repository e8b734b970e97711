"""Scenes from any moment of a bag, which is read while it is already being shown."""

import time
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import cv2
import msgspec

from rmdd_common import topics
from rmdd_common.convert import from_message
from rmdd_common.errors import InputError
from rmdd_common.health import Status
from rmdd_common.inputs import Picture
from rmdd_common.pictures import picture_of
from rmdd_common.topics import Topic
from rmdd_common.windows import Window
from rmdd_io.bag_reader import Bag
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
from rmdd_monitor.dashboard.track import Track
from rmdd_monitor.trip_record import GAP_S

_BRANCH_OF = {topic: branch for branch, topic in topics.BRANCH_TOPICS.items()}


class BagSource:
    """Times count from the first window, as in the trip's result and report."""

    def __init__(self, path: Path, image_topic: str = topics.IMAGE.name) -> None:
        bag = Bag(path, image_topic)
        first = next(bag.messages(topics.RISK), None)
        if first is None:
            raise InputError(
                f"{path}: holds no RMDD scores; make them with `rmdd analyze --record`"
            )
        self.time_s = 0.0
        self.duration_s = 0.0
        """How far the bag has been read."""
        self._origin_s = first[1]
        self._windows, self._pictures = Track(GAP_S), Track(1.0)
        self._readings = {branch: Track(age_s) for branch, (_, age_s) in READINGS.items()}
        self._nodes: dict[str, tuple[float, Track]] = {}
        self._cameras: dict[str, str] = {}
        self._history: list[Sample] = []
        camera = topics.COMPRESSED_IMAGE if bag.has(topics.COMPRESSED_IMAGE) else topics.IMAGE
        self._unread: Iterator[tuple[Topic, float, Any]] = bag.messages(
            topics.RISK, topics.DIAGNOSTICS, camera, *_BRANCH_OF
        )

    def read_on(self, for_s: float) -> bool:
        """Read for about that long, and say whether any is left."""
        until_s = time.monotonic() + for_s
        for topic, logged_s, message in self._unread:
            self._keep(topic, logged_s - self._origin_s, message)
            if time.monotonic() > until_s:
                return True
        return False

    def view(self) -> View:
        jpeg = self._pictures.at(self.time_s)
        camera = self._cameras.get("picture")
        face, behavior = (
            None if camera and self._cameras.get(b) not in ("", camera) else self._reading(b)
            for b in ("face", "behavior")
        )
        return View(_decoded(jpeg) if jpeg else None, face, behavior)

    def scene(self) -> Scene:
        start_s = max(min(self.time_s - HISTORY_S / 2, self.duration_s - HISTORY_S), 0.0)
        end_s = max(min(start_s + HISTORY_S, self.duration_s), 1.0)
        first, last = (bisect_left(self._history, (t,)) for t in (start_s, end_s + 1e-6))
        nodes = {
            name: _load(track, self.time_s, Status) or SILENT
            for name, (first_s, track) in self._nodes.items()
            if first_s <= self.time_s
        }
        return Scene(
            self.time_s,
            _load(self._windows, self.time_s, Window),
            {branch: self._reading(branch) for branch in READINGS},
            self._history[first:last],
            (start_s, end_s),
            nodes,
            live=False,
        )

    def alert_times_s(self) -> list[float]:
        """When the gravest alert changed."""
        pairs = zip([Sample(0, 0, "", ""), *self._history], self._history, strict=False)
        return [now.time_s for before, now in pairs if now.cause not in ("", before.cause)]

    def close(self) -> None:
        nodes = (track for _, track in self._nodes.values())
        for track in (self._windows, self._pictures, *self._readings.values(), *nodes):
            track.close()

    def _reading(self, branch: str) -> Any:
        return _load(self._readings[branch], self.time_s, READINGS[branch][0])

    def _keep(self, topic: Topic, time_s: float, message: Any) -> None:
        encode = msgspec.msgpack.encode
        if topic == topics.RISK:
            if time_s >= self.duration_s:
                window = from_message(Window, message)
                self._windows.append(time_s, encode(window))
                self._history.append(Sample.of(time_s, window))
                self.duration_s = time_s
        elif topic == topics.DIAGNOSTICS:
            for name, status in statuses_of(message).items():
                if name not in self._nodes:
                    self._nodes[name] = time_s, Track(SILENT_S)
                self._nodes[name][1].append(time_s, encode(status))
        elif branch := _BRANCH_OF.get(topic):
            self._cameras[branch] = message.header.frame_id
            self._readings[branch].append(
                time_s, encode(from_message(READINGS[branch][0], message))
            )
        else:
            self._cameras["picture"] = message.header.frame_id
            if jpeg := _jpeg(message):
                self._pictures.append(time_s, jpeg)


def _jpeg(message: Any) -> bytes | None:
    if not hasattr(message, "encoding"):
        return message.data.tobytes()
    with suppress(InputError):
        return cv2.imencode(".jpg", picture_of(message))[1].tobytes()
    return None


def _load(track: Track, time_s: float, kind: Any) -> Any:
    data = track.at(time_s)
    return msgspec.msgpack.decode(data, type=kind) if data else None


@lru_cache(maxsize=1)
def _decoded(jpeg: bytes) -> Picture | None:
    with suppress(InputError):
        return picture_of(SimpleNamespace(data=jpeg))
    return None
