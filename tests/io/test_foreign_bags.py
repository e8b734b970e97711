"""Bags laid out as `ros2 bag record` leaves them, written here by rosbags and mcap."""

import json
import shutil

import cv2
import numpy as np
import pytest
import yaml
import zstandard
from mcap.writer import CompressionType
from mcap.writer import Writer as McapWriter
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from rmdd_cli.commands.demo import CLIP
from rmdd_common.errors import InputError
from rmdd_io.bag_reader import Bag
from rmdd_io.media import read_frames

STORE = get_typestore(Stores.ROS2_JAZZY)
IMAGE, JPEG = "sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage"
START_NS = 1_700_000_000 * 10**9
STORAGES = [StoragePlugin.MCAP, StoragePlugin.SQLITE3]


def message(picture, stamp_ns, kind=IMAGE, encoding="bgr8"):
    stamp = STORE.types["builtin_interfaces/msg/Time"](*divmod(stamp_ns, 10**9))
    header = STORE.types["std_msgs/msg/Header"](stamp, "camera")
    if kind == JPEG:
        made = STORE.types[kind](header, "bgr8; jpeg", cv2.imencode(".jpg", picture)[1].ravel())
    else:
        height, width = picture.shape[:2]
        made = STORE.types[kind](header, height, width, encoding, 0, 3 * width, picture.ravel())
    return bytes(STORE.serialize_cdr(made, kind))


def numbered(numbers, topic="/cam/image_raw", kind=IMAGE, stamp_ns=START_NS, **options):
    """Frames at 10 Hz whose brightness is their number, logged 20 ms after their capture."""
    return [
        (
            topic,
            kind,
            START_NS + n * 10**8 + 2 * 10**7,
            message(
                np.full((48, 64, 3), n, np.uint8),
                stamp_ns and stamp_ns + n * 10**8,
                kind,
                **options,
            ),
        )
        for n in numbers
    ]


def write_bag(folder, messages, storage=StoragePlugin.MCAP, mode=None, silent=()):
    writer = Writer(folder, version=9, storage_plugin=storage)
    if mode:
        writer.set_compression(mode, CompressionFormat.ZSTD)
    with writer:
        kinds = dict.fromkeys(silent, IMAGE) | {topic: kind for topic, kind, *_ in messages}
        links = {t: writer.add_connection(t, kind, typestore=STORE) for t, kind in kinds.items()}
        for topic, _, time_ns, data in messages:
            writer.write(links[topic], time_ns, data)
    return folder


def write_split_bag(folder, groups, storage, mode=None):
    folder.mkdir()
    names = []
    for index, messages in enumerate(groups):
        single = write_bag(folder.parent / f"trip_{index}", messages, storage, mode)
        metadata = yaml.safe_load((single / "metadata.yaml").read_text())
        names += metadata["rosbag2_bagfile_information"]["relative_file_paths"]
        shutil.move(single / names[-1], folder)
    metadata["rosbag2_bagfile_information"]["relative_file_paths"] = names
    (folder / "metadata.yaml").write_text(yaml.safe_dump(metadata))
    return folder


def seen(bag):
    return [(round(f.time_s, 2), int(f.image[0, 0, 0])) for f in bag.read(30)]


def expected(count):
    return [(n / 10, n) for n in range(count)]


@pytest.mark.parametrize("metadata", [True, False])
@pytest.mark.parametrize("mode", [None, CompressionMode.FILE, CompressionMode.MESSAGE])
@pytest.mark.parametrize("storage", STORAGES)
def test_a_split_bag_gives_every_frame_in_order(tmp_path, storage, mode, metadata):
    groups = [numbered([2 * n, 2 * n + 1]) for n in range(11)]  # trip_10 comes after trip_9
    folder = write_split_bag(tmp_path / "trip #1, 100%?", groups, storage, mode)
    if not metadata:
        (folder / "metadata.yaml").unlink()
    bag = Bag(folder)
    assert bag.has_video and not bag.has_sound
    assert seen(bag) == expected(22)
    assert bag.notes() == []


@pytest.mark.parametrize("mode", [None, CompressionMode.FILE, CompressionMode.MESSAGE])
@pytest.mark.parametrize("storage", STORAGES)
def test_one_file_opens_without_its_folder(tmp_path, storage, mode):
    folder = write_bag(tmp_path / "trip", numbered(range(5)), storage, mode)
    assert seen(Bag(next(folder.glob("trip*")))) == expected(5)


@pytest.mark.parametrize(
    "options",
    [
        {"compression": CompressionType.ZSTD},
        {"compression": CompressionType.LZ4},
        {"use_chunking": False, "use_statistics": False},
    ],
)
def test_mcap_storage_presets(tmp_path, options):
    with (tmp_path / "trip_0.mcap").open("wb") as file:
        writer = McapWriter(file, **options)
        writer.start("ros2")
        schema = writer.register_schema(IMAGE, "ros2msg", STORE.generate_msgdef(IMAGE)[0].encode())
        channel = writer.register_channel("/image", "cdr", schema)
        for *_, time_ns, data in numbered(range(5)):
            writer.add_message(channel, time_ns, data, time_ns)
        writer.finish()
    assert seen(Bag(tmp_path)) == expected(5)


@pytest.mark.parametrize("stamp_ns", [0, 12 * 10**9, START_NS + 3600 * 10**9])
def test_zero_and_offset_stamps_keep_the_timing(tmp_path, stamp_ns):
    folder = write_bag(tmp_path / "trip", numbered(range(20), stamp_ns=stamp_ns))
    assert seen(Bag(folder)) == expected(20)


@pytest.mark.parametrize("storage", STORAGES)
def test_a_cut_file_is_read_as_far_as_it_goes(tmp_path, storage):
    folder = write_bag(tmp_path / "trip", numbered(range(250)), storage)
    (folder / "metadata.yaml").unlink()
    (part,) = folder.iterdir()
    part.write_bytes(part.read_bytes()[: part.stat().st_size * 3 // 4])
    bag = Bag(folder)
    frames = seen(bag)
    assert 100 < len(frames) < 250 and frames == expected(len(frames))
    assert "cut short" in bag.notes()[0]


def test_a_half_compressed_file_is_passed_over_for_its_original(tmp_path):
    folder = write_bag(tmp_path / "trip", numbered(range(5)))
    packed = zstandard.compress((folder / "trip.mcap").read_bytes())
    (folder / "trip.mcap.zstd").write_bytes(packed[:50])
    bag = Bag(folder)
    assert (seen(bag), bag.notes()) == (expected(5), [])


def test_a_missing_file_is_named(tmp_path):
    groups = [numbered([n]) for n in range(3)]
    folder = write_split_bag(tmp_path / "trip", groups, StoragePlugin.SQLITE3)
    (folder / "trip_1.db3").unlink()
    bag = Bag(folder)
    assert seen(bag) == [(0.0, 0), (0.2, 2)]
    assert "trip_1.db3 is missing" in bag.notes()[0]


def test_depth_and_silent_topics_are_not_taken_for_the_camera(tmp_path):
    messages = numbered([90], "/a/image/compressedDepth", JPEG)
    messages += numbered(range(3), "/cabin/image/compressed", JPEG)
    bag = Bag(write_bag(tmp_path / "trip", messages, silent=["/camera/image_raw"]))
    assert (seen(bag), bag.notes()) == (expected(3), [])


def test_of_two_cameras_one_is_read_and_named(tmp_path):
    folder = write_bag(tmp_path / "trip", numbered([0], "/front") + numbered([9], "/side"))
    bag = Bag(folder)
    assert seen(bag) == [(0.0, 0)] and "/front was read" in bag.notes()[0]
    assert seen(Bag(folder, "side")) == [(0.0, 9)]


def test_an_unknown_encoding_is_refused_by_name(tmp_path):
    folder = write_bag(tmp_path / "trip", numbered(range(3), encoding="h264"))
    with pytest.raises(InputError, match=r"/cam/image_raw.*h264"):
        seen(Bag(folder))


@pytest.mark.parametrize("name", ["a.mcap", "a.db3", "a.mcap.zstd", "a.db3.zstd"])
def test_a_file_that_is_no_bag_is_refused(tmp_path, name):
    (tmp_path / name).write_text("not a bag at all" * 99)
    with pytest.raises(InputError, match="not readable as a bag"):
        seen(Bag(tmp_path / name))


def test_analyze_finds_the_sleeping_driver_in_a_raw_camera_bag(tmp_path, rmdd):
    messages = []
    for frame in read_frames(CLIP, 10):
        time_ns = START_NS + round(frame.time_s * 1e9)
        messages.append(("/usb_cam/image_raw", IMAGE, time_ns, message(frame.image, time_ns)))
    folder = write_bag(tmp_path / "trip", messages, StoragePlugin.SQLITE3)
    done = rmdd("analyze", folder, "--json", "--without", "vision")
    first = json.loads(done.stdout)["alerts"][0]
    assert first["cause"] == "microsleep" and 5.4 <= first["time_s"] <= 6.9
