"""Pictures from ROS image messages, and their working size."""

from functools import cache
from types import SimpleNamespace
from typing import Any

import cv2
import numpy as np

from rmdd_common.errors import InputError
from rmdd_common.inputs import MAX_PIXELS, Picture

cv2.setNumThreads(0)  # on pictures this small, its pool costs more than it saves

WORKING_SIDE = 960
"""Sources shrink a picture's longer side to this: the models see no more detail than that."""

# cv_bridge lacks these, or reads them differently from one build to the next.
_PACKED_YUV = {
    "yuv422_yuy2": cv2.COLOR_YUV2BGR_YUY2,
    "yuyv": cv2.COLOR_YUV2BGR_YUY2,
    "yuv422": cv2.COLOR_YUV2BGR_UYVY,
    "uyvy": cv2.COLOR_YUV2BGR_UYVY,
}
_PLANAR_YUV = {"nv21": cv2.COLOR_YUV2BGR_NV21, "nv12": cv2.COLOR_YUV2BGR_NV12}


def working_size(width: int, height: int) -> tuple[int, int]:
    scale = min(WORKING_SIDE / max(width, height), 1.0)
    return max(round(width * scale), 1), max(round(height * scale), 1)


def check_size(width: int, height: int, source: object) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(f"{source}: {width}×{height} is over the limit, 8192×4320; scale it down")


def picture_of(message: Any) -> Picture:
    """An Image or CompressedImage, from rclpy or rosbags, as BGR at the working size."""
    try:
        picture = _raw(message) if hasattr(message, "encoding") else _compressed(message)
    except (cv2.error, TypeError, ValueError, KeyError) as error:
        kind = getattr(message, "encoding", None) or getattr(message, "format", "")
        raise InputError(f"cannot read the camera's {kind!r} picture; send bgr8") from error
    return shrunk(picture)


def shrunk(picture: Picture) -> Picture:
    height, width = picture.shape[:2]
    size = working_size(width, height)
    if size == (width, height):
        return picture
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def _compressed(message: Any) -> Picture:
    picture = cv2.imdecode(np.frombuffer(message.data, np.uint8), cv2.IMREAD_COLOR)
    if picture is None:
        raise ValueError("not a picture")
    check_size(picture.shape[1], picture.shape[0], "the camera's picture")
    return picture


def _raw(message: Any) -> Picture:
    width, height, encoding = message.width, message.height, message.encoding
    check_size(width, height, "the camera's picture")
    if not width or not height:
        raise ValueError("no pixels")
    data = np.frombuffer(message.data, np.uint8)
    if encoding in _PLANAR_YUV:
        rows = data[: height * 3 // 2 * message.step].reshape(height * 3 // 2, -1)
        return cv2.cvtColor(rows[:, :width], _PLANAR_YUV[encoding])
    rows = data[: height * message.step].reshape(height, message.step)
    if encoding in _PACKED_YUV:
        return cv2.cvtColor(rows[:, : 2 * width].reshape(height, width, 2), _PACKED_YUV[encoding])
    if encoding in ("mono16", "16UC1"):
        grey = rows[:, : 2 * width].view(">u2" if message.is_bigendian else "<u2")
        bits = max(int(grey.max()).bit_length(), 8)  # 10- and 12-bit sensors leave the top unused
        return cv2.cvtColor((grey >> (bits - 8)).astype(np.uint8), cv2.COLOR_GRAY2BGR)
    dtype, channels = _bridge().encoding_to_dtype_with_channels(encoding)
    step = width * channels * np.dtype(dtype).itemsize
    packed = SimpleNamespace(  # PyPI's cv_bridge takes padding at the end of a row for pixels
        height=height,
        width=width,
        encoding=encoding,
        is_bigendian=message.is_bigendian,
        step=step,
        data=np.ascontiguousarray(rows[:, :step]).reshape(-1).data,
    )
    return _bridge().imgmsg_to_cv2(packed, "bgr8")


@cache
def _bridge() -> Any:
    from cv_bridge import CvBridge

    return CvBridge()
