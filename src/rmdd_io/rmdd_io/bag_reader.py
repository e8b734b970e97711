"""Reads rosbag2 bags, RMDD's own or anyone's, without ROS."""

import json
from collections.abc import Iterator
from functools import cached_property
from math import inf
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from rmdd_common import topics
from rmdd_common.convert import from_message, sound_of, stamp_seconds, table_of
from rmdd_common.errors import InputError, require_file
from rmdd_common.inputs import Frame, SensorRow, Sound
from rmdd_common.timeline import Timeline
from rmdd_common.timing import RateLimit
from rmdd_common.topics import Topic
from rmdd_common.windows import Window
from rmdd_io.bag_metadata import read_metadata
from rmdd_io.mcap_file import DamagedError, stream_messages
from rmdd_io.sources import is_bag

_Raw = tuple[str, str, str, int, bytes]  # topic, type, definition, time in ns, data
_MAX_SPAN_S = 7 * 24 * 3600


class Bag:
    """A bag's folder, or one of its files. Topics are found by type, in any namespace."""

    def __init__(self, path: Path, image_topic: str = topics.IMAGE.name) -> None:
        self.source = path
        if not path.is_dir():
            require_file(path)
        if not is_bag(path):
            raise InputError(
                f"{path}: not a bag; name a folder with metadata.yaml, or an .mcap file"
            )
        self._metadata = read_metadata(path) if path.is_dir() else {}
        self._image_topic = image_topic
        self._types = get_typestore(Stores.ROS2_JAZZY)
        self._damaged: set[Path] = set()
        self._unreadable = 0
        self.stated_duration_s = self._metadata.get("duration", {}).get("nanoseconds", 0) * 1e-9
        self.duration_s = 0.0
        """How far `read` has come."""

    @cached_property
    def topics(self) -> dict[str, str]:
        """The type of each topic. For a bag with metadata, of each that it lists."""
        listed = self._metadata.get("topics_with_message_count")
        if listed is None:
            return {topic: kind for topic, kind, *_ in self._raw(None)}
        return {e["topic_metadata"]["name"]: e["topic_metadata"]["type"] for e in listed}

    @property
    def provenance(self) -> dict[str, Any]:
        """`version`, `parameters` and `models` of the run that wrote it; empty for others' bags."""
        return json.loads(self._metadata.get("custom_data", {}).get("rmdd_provenance", "{}"))

    @property
    def has_video(self) -> bool:
        return self._camera() is not None

    @property
    def has_sound(self) -> bool:
        return self.has(topics.AUDIO)

    def has(self, topic: Topic) -> bool:
        return topic.type in self.topics.values()

    def messages(self, *wanted: Topic) -> Iterator[tuple[Topic, float, Any]]:
        """Each message with its recording time, as written: clips around alerts come late."""
        names = {name: t for t in wanted if (name := self._name_of(t)) is not None}
        for name, kind, definition, time_ns, data in self._raw(set(names)):
            if name in names and (message := self._decode(kind, definition, data)) is not None:
                yield names[name], time_ns * 1e-9, message

    def windows(self) -> Iterator[Window]:
        """Fusion's windows, each once."""
        last_s = -inf
        for _, _, message in self.messages(topics.RISK):
            if message.time_s > last_s:  # a restarted recorder is sent recent windows again
                last_s = message.time_s
                yield from_message(Window, message)

    def read(
        self, rate_hz: float | None, sound: bool = True, sensors: bool = False
    ) -> Iterator[Frame | Sound | SensorRow]:
        """The recorded inputs, like `Media.read`, timed from the bag's first input."""
        from rmdd_common.pictures import picture_of  # OpenCV, which a report does not need

        camera = self._camera() if rate_hz else None
        wanted = [camera, topics.AUDIO if sound else None, topics.SENSORS if sensors else None]
        timelines = {topic: Timeline() for topic in wanted if topic}
        limit = RateLimit(rate_hz or 1)
        for topic, logged_s, message in self.messages(*timelines):
            length_s = len(message.samples) / message.sample_rate_hz if topic == topics.AUDIO else 0
            stamp_s = stamp_seconds(message.header.stamp)
            end_s = timelines[topic].place(stamp_s and stamp_s + length_s, logged_s, logged_s)
            if end_s is None:
                continue
            time_s = max(end_s - length_s - self._origin_s, 0.0)
            if time_s > _MAX_SPAN_S:
                raise InputError(f"{self.source}: spans over 7 days, the limit; split the bag")
            self.duration_s = max(self.duration_s, time_s + length_s)
            if topic == topics.AUDIO:
                yield sound_of(message, time_s)
            elif topic == topics.SENSORS:
                yield SensorRow(time_s, table_of(message.channels))
            elif limit.admits(time_s):
                try:
                    yield Frame(time_s, picture_of(message))
                except InputError:
                    self._unreadable += 1

    def notes(self) -> list[str]:
        notes = [f"{path} is cut short; it was read as far as it goes" for path in self._damaged]
        if self._unreadable:
            notes.append(f"{self.source}: {self._unreadable} messages could not be decoded")
        return notes

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        """Nothing stays open between reads."""

    @cached_property
    def _origin_s(self) -> float:
        inputs = [topic for topic in (self._camera(), topics.AUDIO, topics.SENSORS) if topic]
        _, logged_s, message = next(self.messages(*inputs))
        return Timeline().place(stamp_seconds(message.header.stamp), logged_s, logged_s) or logged_s

    def _camera(self) -> Topic | None:
        """The named camera; otherwise the first that is not a depth or annotated picture."""
        kinds = (topics.IMAGE.type, topics.COMPRESSED_IMAGE.type)
        ranked = sorted(
            (self._image_topic not in name, any(w in name for w in ("depth", "annotated")), name)
            for name, kind in self.topics.items()
            if kind in kinds
        )
        return Topic(ranked[0][2], self.topics[ranked[0][2]]) if ranked else None

    def _name_of(self, topic: Topic) -> str | None:
        names = [name for name, kind in self.topics.items() if kind == topic.type]
        return min(names, key=lambda name: not name.endswith(topic.name), default=None)

    def _decode(self, kind: str, definition: str, data: bytes) -> Any:
        """By the bag's own definitions, so that it opens whatever later releases add."""
        if kind not in self._types.types:
            found = get_types_from_msg(definition, kind)
            self._types.register({k: v for k, v in found.items() if k not in self._types.types})
        try:
            return self._types.deserialize_cdr(data, kind)
        except Exception:  # rosbags lets struct's, NumPy's and its own errors through
            self._unreadable += 1
            return None

    def _raw(self, names: set[str] | None) -> Iterator[_Raw]:
        metadata = self._metadata
        compressed = str(metadata.get("compression_mode") or "none").lower() != "none"
        storage = metadata.get("storage_identifier", "sqlite3" * (self.source.suffix == ".db3"))
        if compressed or storage == "sqlite3":
            yield from self._raw_by_rosbags(names)
            return
        parts = self.source.glob("*.mcap") if self.source.is_dir() else [self.source]
        for part in sorted(parts, key=lambda path: (len(path.name), path.name)):
            try:
                for channel, schema, message in stream_messages(part):
                    if names is None or channel.topic in names:
                        text = schema.data.decode()
                        yield channel.topic, schema.name, text, message.log_time, message.data
            except DamagedError:
                self._damaged.add(part)

    def _raw_by_rosbags(self, names: set[str] | None) -> Iterator[_Raw]:
        from rosbags.rosbag2 import Reader, ReaderError

        try:
            with Reader(self.source) as reader:
                wanted = [c for c in reader.connections if names is None or c.topic in names]
                for c, time_ns, data in reader.messages(wanted) if wanted else ():
                    yield c.topic, c.msgtype, c.msgdef.data, time_ns, bytes(data)
        except ReaderError as error:
            raise InputError(f"{self.source}: {error} Try `ros2 bag reindex`") from None
