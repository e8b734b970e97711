"""Cameras other than the player: streams, and other people's ROS nodes."""

import array
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import pytest
from geometry_msgs.msg import TwistStamped
from rclpy.time import Time
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from clips import ASLEEP_S, DURATION_S, picture_at
from live import FACE_ONLY, Run, listening, wait_for
from rmdd_common import topics
from rmdd_io.ros.images import image_message, jpeg_message

pytestmark = [pytest.mark.graph, pytest.mark.usefixtures("ros")]

HEARD = (topics.ALERT, topics.DIAGNOSTICS, topics.FACE)


def clip_times(until_s=DURATION_S):
    """Times in the clip, as they come at 30 fps."""
    start_s = time.monotonic()
    while (time_s := time.monotonic() - start_s) < until_s:
        yield time_s
        time.sleep(1 / 30)


def yuyv_message(picture, header):
    data = array.array("B", cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_YUY2).tobytes())
    height, width = picture.shape[:2]
    size = {"height": height, "width": width, "step": 2 * width}
    return Image(header=header, encoding="yuv422_yuy2", data=data, **size)


def header_at(stamp_s):
    return Header(stamp=Time(nanoseconds=round(stamp_s * 1e9)).to_msg(), frame_id="cabin")


@pytest.mark.parametrize(
    ("topic", "message_of", "stamp_s", "diagnosis"),
    [
        (replace(topics.IMAGE, reliable=True), yuyv_message, lambda _: time.time(), "ok"),
        (topics.COMPRESSED_IMAGE, jpeg_message, lambda _: 0, "stamps are off"),
        (topics.IMAGE, image_message, lambda t: time.time() - 3600 * (t > 3), "off by 3600"),
    ],
    ids=["reliable YUYV", "compressed, zero stamps", "a clock that steps"],
)
def test_any_ros_camera_gives_timely_alerts(topic, message_of, stamp_s, diagnosis):
    words = ("run", "--input", "topic:/cabin/image_raw", *FACE_ONLY)
    with Run(*words) as run, listening(*HEARD) as listener:
        camera = listener.publisher(replace(topic, name=topic.name.replace("camera", "/cabin")))
        wait_for(camera.get_subscription_count)
        wait_for(lambda: listener.diagnosis("fusion"))
        warned_s = None
        for time_s in clip_times(ASLEEP_S[1]):
            camera.publish(message_of(picture_at(time_s), header_at(stamp_s(time_s))))
            warned_s = warned_s or (time_s if "microsleep" in listener.causes() else None)
        assert diagnosis in listener.diagnosis("face")
        result = run.interrupt()
    assert 1 <= warned_s - ASLEEP_S[0] <= 2.5
    assert [a["cause"] for a in result["alerts"] if a["level"] != "notice"] == [
        "microsleep",
        "sleep",
    ]


def test_a_parked_car_is_left_in_peace_until_its_speed_goes_stale():
    words = ("run", "--input", "topic:camera/image_raw", *FACE_ONLY)
    with Run(*words), listening(*HEARD) as listener:
        camera = listener.publisher(topics.IMAGE)
        speed = listener.publisher(topics.Topic("rmdd/twist", "geometry_msgs/msg/TwistStamped"))
        wait_for(lambda: camera.get_subscription_count() and speed.get_subscription_count())
        for time_s in clip_times(ASLEEP_S[1]):
            camera.publish(image_message(picture_at(time_s), header_at(time.time())))
            if time_s < 6.8:
                speed.publish(TwistStamped(header=header_at(time.time())))
                assert listener.causes() == []
        wait_for(lambda: "sleep" in listener.causes(), timeout_s=5)


@contextmanager
def mjpeg_server(scripts):
    """Each connection plays the next script: a function from clip time to a picture, or None."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            script = scripts.pop(0) if len(scripts) > 1 else scripts[0]
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            with suppress(OSError):
                for time_s in clip_times(20):
                    if (picture := script(time_s)) is not None:
                        jpeg = cv2.imencode(".jpg", picture)[1].tobytes()
                        head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n"
                        self.wfile.write(head % len(jpeg) + jpeg + b"\r\n")

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://user:secret@127.0.0.1:{server.server_port}/stream"
        finally:
            server.shutdown()


@pytest.mark.parametrize(
    ("fault", "cause"), [(lambda _: None, "camera http"), (lambda _: picture_at(0), "frozen")]
)
def test_a_silent_or_frozen_camera_is_announced_and_reopened(fault, cause):
    scripts = [fault]
    with (
        mjpeg_server(scripts) as url,
        Run("run", "--input", url, *FACE_ONLY) as run,
        listening(*HEARD) as listener,
    ):
        wait_for(lambda: cause in listener.diagnosis("camera"))
        wait_for(listener.causes)
        scripts[0] = picture_at
        wait_for(lambda: "microsleep" in listener.causes())
        result = run.interrupt()
    notice = result["alerts"][0]
    assert notice["cause"] == "monitoring_degraded"
    assert notice["time_s"] < 10
    assert "secret" not in str(result) + str(listener.heard[topics.DIAGNOSTICS])


def test_with_no_camera_a_late_subscriber_learns_that_the_monitor_is_blind(tmp_path):
    with Run("run", "--input", "/dev/video-absent", *FACE_ONLY) as run:
        with listening(topics.ALERT) as listener:
            wait_for(listener.causes)
        with listening(topics.STATE) as late:
            wait_for(lambda: len(late.heard[topics.STATE]) >= 2)
        result = run.interrupt()
    assert {state.state for state in late.heard[topics.STATE]} == {"degraded"}
    assert result["notes"] == ["camera /dev/video-absent: no such device; trying again"]
