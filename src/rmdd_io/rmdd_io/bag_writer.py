"""Writes a rosbag2 bag of serialised messages."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml
from mcap.writer import Writer

from rmdd_common import __version__
from rmdd_common.errors import InputError
from rmdd_common.topics import Topic
from rmdd_io import bag_metadata
from rmdd_io.definitions import definition, type_hashes
from rmdd_io.mcap_file import WholeFile, finish_cut, is_whole


def require_unused(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder}: already exists, and is never overwritten; name a new folder")


def finish_bag(folder: Path) -> None:
    """Make whole a bag that lost power in mid-write."""
    for path in folder.glob("*.mcap"):
        if not is_whole(path):
            finish_cut(path)


class BagWriter:
    """A second writer with the same `rmdd_run` in `custom` adds a file to the first one's bag."""

    def __init__(
        self, folder: Path, topics: list[Topic], start_ns: int, custom: Mapping[str, str]
    ) -> None:
        self.folder = folder
        self._metadata = bag_metadata.read_metadata(folder)
        run = self._metadata.get("custom_data", {}).get("rmdd_run")
        if run and run == custom.get("rmdd_run"):
            finish_bag(folder)
        else:
            require_unused(folder)
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            custom = {"rmdd_version": __version__, **custom}
            self._metadata = bag_metadata.new_metadata(topics, start_ns, custom)
        name = f"trip_{len(list(folder.glob('*.mcap')))}.mcap"
        self._part = {"path": name, **bag_metadata.span(start_ns)}
        self._metadata["relative_file_paths"].append(name)
        self._metadata["files"].append(self._part)
        self._entries = {
            entry["topic_metadata"]["name"]: entry
            for entry in self._metadata["topics_with_message_count"]
        }
        self._file = WholeFile(folder / name)
        self._writer = Writer(self._file)  # type: ignore[arg-type]
        self._writer.start("ros2", f"rmdd {__version__}")
        self._channels = {topic.name: self._register(topic) for topic in topics}
        self.flush()
        self.describe()

    def write(self, topic: str, time_ns: int, data: bytes) -> None:
        self._writer.add_message(self._channels[topic], time_ns, data, time_ns)
        self._entries[topic]["message_count"] += 1
        for span in (self._metadata, self._part):
            span["message_count"] += 1
            elapsed_ns = time_ns - span["starting_time"]["nanoseconds_since_epoch"]
            span["duration"]["nanoseconds"] = max(span["duration"]["nanoseconds"], elapsed_ns)

    def flush(self, sync: bool = True) -> None:
        """What has been written is then readable and, with `sync`, safe from a power cut."""
        self._writer.flush()
        if sync:
            self._file.sync()

    def describe(self) -> None:
        """Bring the counts in metadata.yaml up to date."""
        bag_metadata.write_metadata(self.folder, self._metadata)

    def close(self) -> None:
        try:
            self._writer.flush()
            described: Any = yaml.dump(self._metadata, Dumper=yaml.CSafeDumper, sort_keys=False)
            self._writer.add_metadata("rosbag2", {"serialized_metadata": described})
            self._writer.finish()
            self._file.flush()
            self._file.sync()
            self.describe()
        finally:
            self.abandon()

    def abandon(self) -> None:
        """Leave the bag as it was at the last flush."""
        self._file.close()

    def _register(self, topic: Topic) -> int:
        schema = self._writer.register_schema(topic.type, "ros2msg", definition(topic.type))
        described = {
            "offered_qos_profiles": yaml.safe_dump(bag_metadata.offered_qos(topic)),
            "topic_type_hash": type_hashes(topic.type)[topic.type],
        }
        return self._writer.register_channel(topic.name, "cdr", schema, described)
