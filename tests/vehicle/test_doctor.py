import json
import re
import socket
import threading
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import av
import cv2
import numpy as np
import pytest
from std_msgs.msg import Header

from clips import picture_at
from live import listening
from rmdd_bringup.doctor.camera import judge_view
from rmdd_cli.commands.demo import CLIP
from rmdd_common import topics
from rmdd_common.settings import load_settings
from rmdd_io.ros.images import image_message

DOCKER = Path(__file__).parents[2] / "docker"


def examined(rmdd, *words):
    """The exit status, and each check's first verdict and message."""
    done = rmdd("doctor", "--json", *words)
    result = json.loads(done.stdout)
    assert result["ok"] == (done.returncode == 0)
    return done.returncode, {
        f["check"]: f"{f['verdict']}: {f['message']}" for f in reversed(result["findings"])
    }


def config(folder, text):
    (folder / "config.yaml").write_text(text)
    return "--config", folder / "config.yaml"


def widened(picture):
    """The upright clip, in the middle of 640×480."""
    return np.pad(picture, ((0, 0), (185, 185), (0, 0)), "edge")


@contextmanager
def ribbon_camera():
    """Sends what rmdd-camera.service does, on a free port; gives vehicle.yaml's URL for it."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        port = str(probe.getsockname()[1])
    sent = re.search(r"udp://\S+", (DOCKER / "rmdd-camera.service").read_text())[0]
    heard = load_settings(config=DOCKER / "vehicle.yaml").sections["camera"]["device"]
    stop = threading.Event()

    def send():
        with av.open(sent.replace("5600", port), "w", "mpegts") as stream:
            options = {"preset": "ultrafast", "tune": "zerolatency", "g": "8"}
            video = stream.add_stream("libx264", 16, options, width=640, height=480)
            for index in count():
                frame = av.VideoFrame.from_ndarray(widened(picture_at(index / 16 % 4)), "bgr24")
                frame.pts = index
                stream.mux(video.encode(frame))
                if stop.wait(1 / 16):
                    return

    picture_at(0)
    thread = threading.Thread(target=send)
    thread.start()
    try:
        yield heard.replace("5600", port)
    finally:
        stop.set()
        thread.join()


@pytest.mark.graph
def test_a_sound_set_up_passes_with_the_ribbon_camera_s_stream(ros, rmdd, tmp_path):
    words = config(tmp_path, "graph: {without: [alarm]}\ncamera: {reopen_s: 10}")
    with ribbon_camera() as url:
        status, said = examined(
            rmdd, "--input", url, "--audio", "none", "--snapshot", tmp_path / "aim.jpg", *words
        )
    assert status == 0
    assert all(said[check].startswith("ok") for check in ("ros", "face", "vision"))
    assert "640×480" in said["camera"]
    assert said["view"].startswith("ok")
    assert cv2.imread(str(tmp_path / "aim.jpg")).shape == (480, 640, 3)


@pytest.mark.graph
def test_each_broken_part_is_named_with_its_remedy(ros, rmdd, rmdd_home, tmp_path):
    (tmp_path / "bad.onnx").write_text("not a model")
    (rmdd_home / "rmdd.sqlite3").write_text("not a database" * 99)
    words = config(
        tmp_path, f"vision: {{model: {tmp_path}/bad.onnx}}\nalarm: {{device: no such speaker}}"
    )
    devices = ("--input", "/dev/video99", "--audio", "no such mic", "--sensors", "/dev/ttyUSB99")
    status, said = examined(rmdd, *devices, *words)
    assert status == 1
    assert said["face"].startswith("ok")
    for check, pattern in {
        "camera": "fault: /dev/video99: no such device; look in",
        "vision": "fault: .*bad.onnx.*; ",
        "loudspeaker": "fault: alerts are silent.*; ",
        "microphone": "warning: .*; ",
        "sensors": "warning: .*ttyUSB99.*; ",
        "drunk": "warning: .*rmdd drunk calibrate",
        "storage": "fault: .*rmdd.sqlite3.*move it away",
    }.items():
        assert re.match(pattern, said[check]), said[check]


@pytest.mark.graph
def test_another_node_s_camera_is_checked(ros, rmdd):
    words = ("--input", f"topic:{topics.IMAGE.name}", "--audio", "none")
    assert "no pictures are arriving; start its node" in examined(rmdd, *words)[1]["camera"]
    message = image_message(widened(picture_at(1)), Header())
    with listening() as camera:
        output = camera.publisher(topics.IMAGE)
        camera.node.create_timer(1 / 16, lambda: output.publish(message))
        assert examined(rmdd, *words)[1]["view"].startswith("ok")


def test_an_opencv_that_cannot_load_is_a_finding(rmdd, tmp_path, monkeypatch):
    (tmp_path / "cv2.py").write_text("raise ImportError('libGL.so.1: cannot open shared object')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    status, said = examined(rmdd)
    assert status == 1
    assert re.match("fault: libGL.*no other OpenCV", said["libraries"])


@pytest.mark.graph
def test_an_open_network_is_pointed_out(ros, rmdd, monkeypatch):
    monkeypatch.setenv("RMDD_NETWORK", "open")  # the test's own profile still holds it on loopback
    _, said = examined(rmdd, "--input", "none", "--audio", "none")
    assert re.match("warning: .*see and hear the cabin", said["ros"])


def test_a_mistake_in_the_configuration_gets_one_line(rmdd, tmp_path):
    done = rmdd("doctor", "--input", CLIP, *config(tmp_path, "face: {rate: 3}"))
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (np.copy, "pixels wide$"),
        (lambda picture: picture[:, :430], "centre it"),
        (lambda picture: cv2.resize(picture, None, fx=0.4, fy=0.4), "closer"),
        (np.zeros_like, "dark"),
        (lambda picture: np.full_like(picture, 128), "no face"),
    ],
)
def test_the_view_is_judged(change, words):
    assert re.search(words, judge_view(change(widened(picture_at(1)))).message)
