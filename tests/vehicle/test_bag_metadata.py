"""Jazzy's rosbag2 throws on a missing or mistyped key: these are the ones that it decodes."""

from typing import Annotated, Literal

import msgspec
import pytest
import yaml
from msgspec import Struct

from rmdd_common import topics
from rmdd_io.bag_writer import BagWriter

Count = Annotated[int, msgspec.Meta(ge=0)]
Duration = dict[Literal["nanoseconds"], Count]
Start = dict[Literal["nanoseconds_since_epoch"], Count]


class Time(Struct):
    sec: Count
    nsec: Count


class Qos(Struct):
    history: Literal["keep_last", "keep_all"]
    depth: Count
    reliability: Literal["reliable", "best_effort"]
    durability: Literal["volatile", "transient_local"]
    deadline: Time
    lifespan: Time
    liveliness: Literal["automatic", "manual_by_topic"]
    liveliness_lease_duration: Time
    avoid_ros_namespace_conventions: bool


class TopicMetadata(Struct):
    name: str
    type: str
    serialization_format: Literal["cdr"]
    offered_qos_profiles: list[Qos]
    type_description_hash: Annotated[str, msgspec.Meta(pattern="^RIHS01_[0-9a-f]{64}$")]


class TopicInformation(Struct):
    topic_metadata: TopicMetadata
    message_count: Count


class Span(Struct):
    starting_time: Start
    duration: Duration
    message_count: Count


class File(Span):
    path: str


class Metadata(Span):
    version: Literal[9]
    storage_identifier: Literal["mcap"]
    topics_with_message_count: list[TopicInformation]
    relative_file_paths: list[str]
    compression_format: str
    compression_mode: str
    files: list[File]
    custom_data: dict[str, str]
    ros_distro: str


@pytest.mark.parametrize(("ending", "count"), [(BagWriter.close, 1), (BagWriter.abandon, 0)])
def test_ros2_bag_can_decode_a_finished_bag_and_a_killed_one(tmp_path, ending, count):
    bag = BagWriter(tmp_path / "bag", [topics.RISK, topics.AUDIO], 10**18, {})
    bag.write(topics.RISK.name, 10**18 + 5, b"\0\1\0\0")
    ending(bag)
    written = yaml.safe_load((tmp_path / "bag/metadata.yaml").read_bytes())
    metadata = msgspec.convert(written["rosbag2_bagfile_information"], Metadata)
    assert metadata.message_count == count
    assert [path.name for path in bag.folder.glob("*.mcap")] == metadata.relative_file_paths
    assert len(metadata.topics_with_message_count) == 2
