import array

import cv2
import numpy as np
import pytest
from sensor_msgs.msg import CompressedImage, Image

from rmdd_common.errors import InputError
from rmdd_common.pictures import picture_of

HEIGHT, WIDTH = 48, 64
BGR = cv2.resize(np.random.default_rng(0).integers(30, 225, (2, 2, 3), np.uint8), (WIDTH, HEIGHT))
GREY = cv2.cvtColor(BGR, cv2.COLOR_BGR2GRAY)


def image(rows, encoding, padding=0, **fields):
    rows = np.ascontiguousarray(rows).reshape(len(rows), -1).view(np.uint8)
    rows = np.pad(rows, ((0, 0), (0, padding)))
    data = array.array("B", rows.tobytes())
    size = {"height": HEIGHT, "width": WIDTH} | fields
    return Image(encoding=encoding, step=rows.shape[1], data=data, **size)


def nv21():
    planes = cv2.cvtColor(BGR, cv2.COLOR_BGR2YUV_I420)
    u, v = planes[HEIGHT:].reshape(2, -1)
    return np.vstack([planes[:HEIGHT], np.stack([v, u], axis=1).reshape(-1, WIDTH)])


@pytest.mark.parametrize("padding", [0, 8])
@pytest.mark.parametrize(
    ("encoding", "rows"),
    [
        ("bgr8", BGR),
        ("rgb8", BGR[..., ::-1]),
        ("bgra8", cv2.cvtColor(BGR, cv2.COLOR_BGR2BGRA)),
        ("yuv422_yuy2", cv2.cvtColor(BGR, cv2.COLOR_BGR2YUV_YUY2)),
        ("yuv422", cv2.cvtColor(BGR, cv2.COLOR_BGR2YUV_UYVY)),
        ("nv21", nv21()),
    ],
)
def test_every_colour_encoding_gives_the_same_picture(encoding, rows, padding):
    assert np.abs(picture_of(image(rows, encoding, padding)).astype(int) - BGR).mean() < 2


@pytest.mark.parametrize(
    "message",
    [
        image(GREY, "mono8", 8),
        image(GREY.astype("<u2") << 8, "mono16"),
        image(GREY.astype("<u2") << 2, "mono16", 8),
        image((GREY.astype(int) << 8).astype(">u2"), "mono16", is_bigendian=1),
    ],
)
def test_infrared_cameras_of_any_depth_give_the_same_picture(message):
    assert np.array_equal(picture_of(message), cv2.cvtColor(GREY, cv2.COLOR_GRAY2BGR))


def test_a_compressed_picture_is_decoded_and_shrunk():
    png = cv2.imencode(".png", cv2.resize(BGR, (1920, 1080)))[1]
    message = CompressedImage(format="png", data=array.array("B", png.tobytes()))
    assert picture_of(message).shape == (540, 960, 3)


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (image(BGR, "martian"), "martian"),
        (image(BGR[:10], "bgr8"), "bgr8"),
        (image(BGR, "bgr8", width=0), "bgr8"),
        (image(BGR, "bgr8", width=50_000, height=50_000), "limit"),
        (CompressedImage(format="jpeg", data=array.array("B", b"no picture")), "jpeg"),
        (CompressedImage(format="jpeg"), "jpeg"),
    ],
)
def test_a_bad_picture_is_refused_with_its_cause(message, cause):
    with pytest.raises(InputError, match=cause):
        picture_of(message)
