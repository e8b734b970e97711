import pytest
from rclpy.serialization import deserialize_message, serialize_message

from rmdd_common import topics
from rmdd_common.convert import from_message
from rmdd_common.readings import READING_TYPES, BehaviorReading, Detection, Event, Reading
from rmdd_common.ros.messages import to_message
from rmdd_common.ros.node import message_type
from rmdd_common.windows import Alert, Window


def through_ros(topic, value):
    kind = message_type(topic)
    message = deserialize_message(serialize_message(to_message(kind, value)), kind)
    return from_message(type(value), message)


@pytest.mark.parametrize("branch", READING_TYPES)
def test_each_reading_and_its_message_have_the_same_fields(branch):
    fields = message_type(topics.BRANCH_TOPICS[branch]).get_fields_and_field_types()
    assert fields.keys() - {"header"} == vars(READING_TYPES[branch](time_s=0)).keys() - {"branch"}


def test_a_reading_survives_the_wire():
    reading = BehaviorReading(
        time_s=1234.5678,
        score=0.1,
        evidence={"phone": 0.1},
        events=(Event("phone", 1230.1, 1234.5678),),
        objects=(Detection("phone", 0.5, (0.25, 0.25, 0.5, 0.75)),),
    )
    assert through_ros(topics.BEHAVIOR, reading) == reading


def test_a_window_survives_the_wire_to_the_last_bit():
    window = Window(
        time_s=1e6 / 3,
        index=7,
        speed_mps=1 / 3,
        readings=(Reading(branch="face", time_s=0.1, score=0.65, evidence={"sleep": 0.65}),),
        available=True,
        risk=0.65,
        threshold=0.65,
        causes={"sleep": 0.65},
        contributions={"face": 0.65},
        alerts=(Alert(id="sleep@1", time_s=1.1, cause="sleep", level="critical"),),
    )
    assert through_ros(topics.RISK, window) == window
