"""A bag's metadata.yaml, in version 9 of rosbag2's format, which is Jazzy's."""

import os
from pathlib import Path
from typing import Any

import yaml

from rmdd_common.errors import InputError
from rmdd_common.topics import Topic
from rmdd_io.definitions import type_hashes

FORMAT_VERSION = 1
"""Of RMDD's own use of a bag: `custom_data.rmdd_format`."""

_ROOT = "rosbag2_bagfile_information"
_FOREVER = {"sec": 9223372036, "nsec": 854775807}


def read_metadata(folder: Path) -> dict[str, Any]:
    """Empty where the folder has none."""
    path = folder / "metadata.yaml"
    if not path.is_file():
        return {}
    try:
        metadata = yaml.load(path.read_bytes(), yaml.CSafeLoader)[_ROOT]
        metadata["custom_data"] = metadata.get("custom_data") or {}
        version = int(metadata["custom_data"].get("rmdd_format", FORMAT_VERSION))
    except (yaml.YAMLError, KeyError, TypeError, ValueError, AttributeError):
        raise InputError(f"{path}: not a bag's metadata; name the .mcap file instead") from None
    if version > FORMAT_VERSION:
        raise InputError(f"{folder}: written in bag format {version}; upgrade RMDD to read it")
    return metadata


def write_metadata(folder: Path, metadata: dict[str, Any]) -> None:
    """Replace the file in one step, so that it is whole whenever the power goes."""
    draft = folder / "metadata.yaml.new"
    with draft.open("w", encoding="utf-8") as file:
        yaml.dump({_ROOT: metadata}, file, yaml.CSafeDumper, sort_keys=False)
        file.flush()
        os.fdatasync(file.fileno())
    draft.replace(folder / "metadata.yaml")


def new_metadata(topics: list[Topic], start_ns: int, custom: dict[str, str]) -> dict[str, Any]:
    return {
        "version": 9,
        "storage_identifier": "mcap",
        **span(start_ns),
        "topics_with_message_count": [
            {
                "topic_metadata": {
                    "name": topic.name,
                    "type": topic.type,
                    "serialization_format": "cdr",
                    "offered_qos_profiles": offered_qos(topic),
                    "type_description_hash": type_hashes(topic.type)[topic.type],
                },
                "message_count": 0,
            }
            for topic in topics
        ],
        "compression_format": "",
        "compression_mode": "",
        "relative_file_paths": [],
        "files": [],
        "custom_data": {"rmdd_format": str(FORMAT_VERSION), **custom},
        "ros_distro": "jazzy",
    }


def span(start_ns: int) -> dict[str, Any]:
    """The fields that the bag and each of its files have in common, before any message."""
    return {
        "starting_time": {"nanoseconds_since_epoch": start_ns},
        "duration": {"nanoseconds": 0},
        "message_count": 0,
    }


def offered_qos(topic: Topic) -> list[dict[str, Any]]:
    return [
        {
            "history": "keep_last",
            "depth": topic.depth,
            "reliability": "reliable" if topic.reliable else "best_effort",
            "durability": "transient_local" if topic.latched else "volatile",
            "deadline": dict(_FOREVER),
            "lifespan": dict(_FOREVER),
            "liveliness": "automatic",
            "liveliness_lease_duration": dict(_FOREVER),
            "avoid_ros_namespace_conventions": False,
        }
    ]
