"""Live pictures from a V4L2 device or a stream."""

import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

import cv2
import numpy as np

from rmdd_common.errors import InputError
from rmdd_common.inputs import Frame, Picture
from rmdd_common.pictures import shrunk
from rmdd_common.timing import RateLimit
from rmdd_io.params import CameraParams


class CameraError(Exception):
    """Why the camera has to be opened again."""


def shown(device: str) -> str:
    """The device without a URL's password, path or query, which may hold secrets."""
    url = urlsplit(device)
    return f"{url.scheme}://{url.netloc.rpartition('@')[2]}" if url.scheme else device


class Camera:
    def __init__(self, params: CameraParams) -> None:
        self._params = params
        self._sample, self._changed_s = b"", 0.0

    def pictures(self) -> Iterator[Picture]:
        """Open it, and give upright pictures until it fails, ends or freezes."""
        params = self._params
        source = _from_stream(params) if "://" in params.device else _from_device(params)
        opened_s = 0.0
        for picture in source:
            opened_s = opened_s or time.monotonic()
            sample = picture[::8, ::8].tobytes()
            if sample != self._sample:
                self._sample, self._changed_s = sample, time.monotonic()
            elif time.monotonic() - self._changed_s > params.reopen_s:
                if time.monotonic() - opened_s > params.reopen_s:
                    raise CameraError("the picture is frozen")
                continue  # a camera that has just been reopened may send its stale frame first
            yield np.rot90(picture, params.rotation_deg // 90)
        raise CameraError("no pictures are arriving")


def _from_stream(params: CameraParams) -> Iterator[Picture]:
    from rmdd_io.media import Media

    options = {
        "analyzeduration": "500000",
        "rtsp_transport": "tcp",
        "use_wallclock_as_timestamps": "1",  # a raw H.264 or MJPEG stream has no stamps of its own
    }
    try:
        with Media(params.device, options, timeout=params.reopen_s) as media:
            for frame in media.read(params.rate_hz, sound=False):
                assert isinstance(frame, Frame)
                yield frame.image
    except InputError as error:
        raise CameraError(str(error).removeprefix(f"{params.device}: ").partition(";")[0]) from None


def _from_device(params: CameraParams) -> Iterator[Picture]:
    if not Path(params.device).exists():
        raise CameraError("no such device")
    capture = cv2.VideoCapture(str(Path(params.device).resolve()), cv2.CAP_V4L2)
    try:
        if not capture.isOpened():
            raise CameraError("cannot be opened: it is busy, forbidden, or not a V4L2 camera")
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, params.width)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, params.height)
        capture.set(cv2.CAP_PROP_BUFFERSIZE, 2)
        limit = RateLimit(params.rate_hz)
        while capture.grab():
            if limit.admits(time.monotonic()):
                converted, picture = capture.retrieve()
                if converted:
                    yield shrunk(picture)
    finally:
        capture.release()
