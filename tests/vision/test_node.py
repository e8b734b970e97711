import array
import time

import numpy as np
import pytest

from rmdd_common import topics
from rmdd_io.media import read_frames

pytestmark = pytest.mark.graph


def test_the_head_box_counts_only_from_the_same_camera(start, shared):
    from rmdd_msgs.msg import FaceState
    from sensor_msgs.msg import Image

    from live import listening, wait_for

    caller, idler = (
        next(read_frames(shared / f"data/clips/{name}.mp4", 1)).image
        for name in ("dipa_phoning_04", "dipa_eye_closed_03")
    )
    picture = np.hstack([caller, np.zeros_like(idler)])
    small = idler[::2, ::2]
    picture[: len(small), -small.shape[1] :] = small
    picture = picture[::2, ::2]
    height, width = picture.shape[:2]
    image = Image(height=height, width=width, step=3 * width, encoding="bgr8")
    image.data, image.header.frame_id = array.array("B", picture.tobytes()), "dashboard"
    node = start("rmdd_vision.node")
    with listening(topics.BEHAVIOR) as ear:
        images, faces = ear.publisher(topics.IMAGE), ear.publisher(topics.FACE)
        heard = ear.heard[topics.BEHAVIOR]

        def sees(camera, wanted):
            face = FaceState(time_s=time.monotonic(), head_box=[0.86, 0.11, 0.93, 0.22])
            face.header.frame_id = camera
            faces.publish(face)
            images.publish(image)
            return heard and wanted(heard[-1])

        wait_for(lambda: sees("side", lambda m: m.score == 1 and m.label.startswith("calling")))
        assert heard[-1].header.frame_id == "dashboard" and heard[-1].objects
        wait_for(lambda: sees("dashboard", lambda m: m.label == "safe" and not m.score))
    node.terminate()
    assert node.wait() == 0
