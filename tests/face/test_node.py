import array
import itertools

import pytest
from rmdd_msgs.msg import Baseline
from sensor_msgs.msg import Image

from clips import picture_at
from live import listening, wait_for
from rmdd_common import topics
from rmdd_common.convert import table_of
from rmdd_common.ros.messages import named_values

pytestmark = pytest.mark.graph

STORED = {"eye_aspect_ratio": 0.25, "road_pitch_deg": 3.0, "road_yaw_deg": 6.0}


def test_the_node_reads_pictures_and_hands_back_the_named_drivers_baseline(start):
    node = start("rmdd_face.node")
    with listening(topics.FACE, topics.LEARNED_BASELINE) as listener:
        store = listener.publisher(topics.STORED_BASELINE)
        store.publish(Baseline(driver="Zoë", values=named_values(STORED)))
        camera, steps = listener.publisher(topics.IMAGE), itertools.count()

        def sees_a_face():
            picture = picture_at(next(steps) % 60 / 20)
            height, width = picture.shape[:2]
            data = array.array("B", picture.tobytes())
            camera.publish(
                Image(height=height, width=width, step=3 * width, encoding="bgr8", data=data)
            )
            return [face for face in listener.heard[topics.FACE] if len(face.head_box)]

        assert wait_for(sees_a_face)[-1].available
        learned = wait_for(lambda: listener.heard[topics.LEARNED_BASELINE])[-1]
        assert (learned.driver, table_of(learned.values)) == ("Zoë", STORED)
    node.terminate()
    assert node.wait() == 0
