"""Reads rosbag2 bags, RMDD's own or anyone's, without ROS."""

import json
from collections.abc import Callable, Iterator
from functools import cached_property
from math import inf
from pathlib import Path
from types import TracebackType
from typing import Any, Self, TypeVar

import zstandard

from rmdd_common import topics
from rmdd_common.convert import from_message, sound_of, stamp_seconds, table_of
from rmdd_common.errors import InputError, require_file
from rmdd_common.inputs import Frame, SensorRow, Sound
from rmdd_common.timeline import Timeline
from rmdd_common.timing import RateLimit
from rmdd_common.topics import Topic
from rmdd_common.windows import Window
from rmdd_io.bag_metadata import read_metadata
from rmdd_io.bag_parts import Raw, part_messages, part_topics, parts_of
from rmdd_io.mcap_file import DamagedError

T = TypeVar("T")

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"  # no CDR message starts with it
_NOT_THE_CABIN = ("depth", "annotated")
_MAX_SPAN_S = 7 * 24 * 3600


class Bag:
    """A bag's folder, or one of its files. Topics are found by type, in any namespace."""

    def __init__(self, path: Path, image_topic: str = topics.IMAGE.name) -> None:
        self.source = path
        if not path.is_dir():
            require_file(path)
        self._metadata = read_metadata(path) if path.is_dir() else {}
        self._parts = parts_of(path)
        if not self._parts:
            raise InputError(
                f"{path}: not a bag with .mcap or .db3 files; name such a folder, or one such file"
            )
        self._image_topic = image_topic
        self._damaged: set[Path] = set()
        self._unreadable = 0
        self._watched = False
        self.stated_duration_s = self._metadata.get("duration", {}).get("nanoseconds", 0) * 1e-9
        self.duration_s = 0.0
        """How far `read` has come."""

    @cached_property
    def topics(self) -> dict[str, str]:
        """The type of each topic."""
        listed = self._metadata.get("topics_with_message_count")
        if listed is None:
            found = dict(self._from_parts(part_topics))
            if self._damaged and not found:
                raise InputError(f"{self.source}: not readable as a bag; copy it again")
            return found
        ours = "rmdd_format" in self._metadata["custom_data"]  # its counts lag after a power cut
        try:
            used = (entry["topic_metadata"] for entry in listed if ours or entry["message_count"])
            return {topic["name"]: topic["type"] for topic in used}
        except (KeyError, TypeError):
            raise InputError(
                f"{self.source}: metadata.yaml lists its topics wrongly; remove that file"
            ) from None

    @property
    def provenance(self) -> dict[str, Any]:
        """`version`, `parameters` and `models` of the run that wrote it; empty for others' bags."""
        return json.loads(self._metadata.get("custom_data", {}).get("rmdd_provenance", "{}"))

    @property
    def has_video(self) -> bool:
        return self._camera() is not None

    @property
    def has_whole_video(self) -> bool:
        """False for a bag that holds pictures only around its alerts."""
        media = self._metadata.get("custom_data", {}).get("rmdd_media")
        return self.has_video and media != "alerts"

    @property
    def has_sound(self) -> bool:
        return self.has(topics.AUDIO)

    def has(self, topic: Topic) -> bool:
        return topic.type in self.topics.values()

    def messages(self, *wanted: Topic) -> Iterator[tuple[Topic, float, Any]]:
        """Each message with its recording time, as written: clips around alerts come late."""
        for topic, (_, kind, definition, time_ns, data) in self._raw(wanted):
            if (message := self._decode(kind, definition, data)) is not None:
                yield topic, time_ns * 1e-9, message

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

        camera = self._camera()
        inputs = {camera: bool(rate_hz), topics.AUDIO: sound, topics.SENSORS: sensors}
        timelines = {topic: Timeline() for topic in inputs if topic}
        limit = RateLimit(rate_hz or 1)
        origin_s, frames, trouble = None, 0, ""
        self._watched |= bool(rate_hz)
        for topic, (_, kind, definition, time_ns, data) in self._raw(tuple(timelines)):
            if origin_s is not None and not inputs[topic]:
                continue
            logged_s, message = time_ns * 1e-9, self._decode(kind, definition, data)
            if message is None:
                continue
            length_s = len(message.samples) / message.sample_rate_hz if topic == topics.AUDIO else 0
            stamp_s = stamp_seconds(message.header.stamp)
            end_s = timelines[topic].place(stamp_s and stamp_s + length_s, logged_s, logged_s)
            if end_s is None:
                continue
            origin_s = end_s - length_s if origin_s is None else origin_s
            if not inputs[topic]:
                continue
            time_s = max(end_s - length_s - origin_s, 0.0)
            if time_s > _MAX_SPAN_S:
                raise InputError(f"{self.source}: spans over 7 days, the limit; split the bag")
            self.duration_s = max(self.duration_s, time_s + length_s)
            if topic == topics.AUDIO:
                yield sound_of(message, time_s)
            elif topic == topics.SENSORS:
                yield SensorRow(time_s, table_of(message.channels))
            elif limit.admits(time_s):
                try:
                    picture = picture_of(message)
                except InputError as error:
                    self._unreadable += 1
                    trouble = str(error)
                else:
                    frames += 1
                    yield Frame(time_s, picture)
        if rate_hz and camera and not frames and (trouble or origin_s is None):
            cause = trouble or "none of its pictures can be read; copy or record it again"
            raise InputError(f"{self.source}: {camera.name}: {cause}")

    def notes(self) -> list[str]:
        notes = [f"{p} is cut short; it was read as far as it goes" for p in sorted(self._damaged)]
        present = {part.name.removesuffix(".zstd") for part in self._parts}
        for listed in self._metadata.get("relative_file_paths") or ():
            if (name := Path(listed).name).removesuffix(".zstd") not in present:
                notes.append(f"{self.source / name} is missing; the rest of the bag was read")
        if self._unreadable:
            notes.append(f"{self.source}: {self._unreadable} messages could not be decoded")
        cameras = self._cameras()
        if len({name.removesuffix("/compressed") for name in cameras}) > 1 and self._watched:
            notes.append(
                f"{self.source} has several cameras, and {cameras[0]} was read; "
                "face.image_topic chooses another"
            )
        return notes

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        """Nothing stays open between reads."""

    @cached_property
    def _types(self) -> Any:
        from rosbags.typesys import Stores, get_typestore  # slow, and of no use to `topics`

        return get_typestore(Stores.ROS2_JAZZY)

    def _cameras(self) -> list[str]:
        """The named camera first. Depth and annotated pictures count only where nothing else is."""
        kinds = (topics.IMAGE.type, topics.COMPRESSED_IMAGE.type)
        names = sorted(name for name, kind in self.topics.items() if kind in kinds)
        named = [n for n in names if n.removesuffix("/compressed").endswith(self._image_topic)]
        plain = [n for n in names if not any(word in n.lower() for word in _NOT_THE_CABIN)]
        return list(dict.fromkeys(named + plain)) or names

    def _camera(self) -> Topic | None:
        return next((Topic(name, self.topics[name]) for name in self._cameras()), None)

    def _name_of(self, topic: Topic) -> str | None:
        names = [name for name, kind in self.topics.items() if kind == topic.type]
        return min(names, key=lambda n: (not n.endswith(topic.name), len(n)), default=None)

    def _decode(self, kind: str, definition: str, data: bytes) -> Any:
        """By the bag's own definitions, so that it opens whatever later releases add."""
        from rosbags.typesys import get_types_from_msg

        types = self._types
        try:
            if kind not in types.types:
                found = get_types_from_msg(definition, kind)
                types.register({k: v for k, v in found.items() if k not in types.types})
            if data.startswith(_ZSTD_MAGIC):
                data = zstandard.decompress(data)
            return types.deserialize_cdr(data, kind)
        except Exception:  # rosbags lets struct's, NumPy's and its own errors through
            self._unreadable += 1
            return None

    def _raw(self, wanted: tuple[Topic, ...]) -> Iterator[tuple[Topic, Raw]]:
        names = {name: t for t in wanted if (name := self._name_of(t)) is not None}
        if names:
            for raw in self._from_parts(lambda part: part_messages(part, names)):
                yield names[raw[0]], raw

    def _from_parts(self, read: Callable[[Path], Iterator[T]]) -> Iterator[T]:
        for part in self._parts:
            try:
                yield from read(part)
            except DamagedError:
                self._damaged.add(part)
