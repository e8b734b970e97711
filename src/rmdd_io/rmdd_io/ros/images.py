"""Pictures as ROS messages."""

import array

import cv2
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from rmdd_common.inputs import Picture

_JPEG_QUALITY = 88


def image_message(picture: Picture, header: Header) -> Image:
    height, width = picture.shape[:2]
    message = Image(header=header, height=height, width=width, encoding="bgr8", step=3 * width)
    message.data.frombytes(picture.reshape(-1).data)  # assigning to it would copy twice more
    return message


def jpeg_message(picture: Picture, header: Header) -> CompressedImage:
    _, jpeg = cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY))
    return CompressedImage(
        header=header, format="bgr8; jpeg compressed bgr8", data=array.array("B", jpeg.tobytes())
    )
