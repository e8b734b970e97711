"""Whether the camera delivers, and sees the driver well."""

import time
from collections.abc import Iterator
from pathlib import Path

import cv2

from rmdd_bringup.doctor.finding import Finding
from rmdd_common.face_finder import FaceFinder
from rmdd_common.inputs import Picture
from rmdd_common.pictures import picture_of
from rmdd_io.camera import Camera, CameraError, shown
from rmdd_io.params import CameraParams
from rmdd_monitor.private_file import write_private

_WATCH_S = 2.0
_MIN_RATE_HZ = 12.0
_MIN_GREY = 20.0
_MIN_FACE_PIXELS = 80
_MARGIN = 0.25  # of the face's side: room to nod and turn

_DEVICE_REMEDY = (
    "look in /dev/v4l/by-id for its name, join the video group, and stop any run that holds it; "
    "a Pi's ribbon camera needs the stream in docs/vehicle.md"
)
_STREAM_REMEDY = (
    "start what sends it (systemctl status rmdd-camera), and stop any run that reads it"
)
_TOPIC_REMEDY = "start its node on this computer, and check `ros2 topic list` and ROS_DOMAIN_ID"


def check_camera(params: CameraParams, snapshot: Path | None) -> Iterator[Finding]:
    remedy = _STREAM_REMEDY if "://" in params.device else _DEVICE_REMEDY
    return _watch(shown(params.device), Camera(params).pictures(), remedy, snapshot)


def check_ros_camera(topic: str, snapshot: Path | None) -> Iterator[Finding]:
    from rmdd_bringup.ros.probes import camera_messages

    yield from _watch(topic, map(picture_of, camera_messages(topic)), _TOPIC_REMEDY, snapshot)


def _watch(
    name: str, pictures: Iterator[Picture], remedy: str, snapshot: Path | None
) -> Iterator[Finding]:
    times_s = []
    try:
        for picture in pictures:  # noqa: B007
            times_s.append(time.monotonic())
            if times_s[-1] - times_s[0] >= _WATCH_S:
                break
        else:
            raise CameraError("no pictures are arriving")
    except CameraError as error:
        yield Finding("camera", "fault", f"{name}: {error}; {remedy}")
        return
    rate_hz = (len(times_s) - 1) / (times_s[-1] - times_s[0])
    seen = f"{name}: {picture.shape[1]}×{picture.shape[0]} at {rate_hz:.0f} Hz"
    if rate_hz < _MIN_RATE_HZ:
        yield Finding("camera", "warning", f"{seen} is slow; add light, or ask for a smaller size")
    else:
        yield Finding("camera", "ok", seen)
    if snapshot:
        write_private(snapshot, cv2.imencode(".jpg", picture)[1].tobytes())
    yield judge_view(picture)


def judge_view(picture: Picture) -> Finding:
    faces = FaceFinder().find(picture)
    if not faces:
        if picture.mean() < _MIN_GREY:
            return Finding("view", "warning", "it is dark; uncover the lens, or add infrared light")
        remedy = "sit in the seat, aim the camera, and set camera.rotation_deg if it is turned"
        return Finding("view", "warning", f"no face is in view; {remedy}")
    face = max(faces, key=lambda face: face.side)
    seen = f"the face is {face.side:.0f} pixels wide"
    height, width = picture.shape[:2]
    left, top, right, bottom = face.box
    if face.side < _MIN_FACE_PIXELS:
        return Finding("view", "warning", f"{seen}; move the camera closer, for {_MIN_FACE_PIXELS}")
    if min(left, top, width - right, height - bottom) < _MARGIN * face.side:
        return Finding("view", "warning", "the face is at the picture's edge; centre it")
    return Finding("view", "ok", seen)
