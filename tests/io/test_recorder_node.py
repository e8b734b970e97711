import pytest
from rmdd_msgs.msg import FusionState

from live import listening, wait_for
from rmdd_common import topics
from rmdd_common.ros.node import message_type
from rmdd_common.topics import Topic
from rmdd_io.bag_reader import Bag

pytestmark = pytest.mark.graph

CLOCK = Topic("/clock", "rosgraph_msgs/msg/Clock")


def test_under_simulated_time_the_bag_starts_when_the_clock_does(start, tmp_path):
    bag, tick = tmp_path / "bag", message_type(CLOCK)()
    tick.clock.sec = 5000
    recorder = start("rmdd_io.recorder_node", "-p", "use_sim_time:=true", "-p", f"folder:={bag}")
    with listening(topics.DIAGNOSTICS) as listener:
        clock, state = listener.publisher(CLOCK), listener.publisher(topics.STATE)
        wait_for(lambda: listener.diagnosis("recorder"))
        assert not bag.exists()
        wait_for(lambda: clock.publish(tick) or bag.exists())
        reports = len(listener.heard[topics.DIAGNOSTICS])
        state.publish(FusionState(state="safe"))
        wait_for(lambda: len(listener.heard[topics.DIAGNOSTICS]) > reports + 1)
    recorder.terminate()
    assert recorder.wait() == 0
    [(_, time_s, message)] = Bag(bag).messages(topics.STATE)
    assert (time_s, message.state) == (pytest.approx(5000), "safe")
    assert Bag(bag).stated_duration_s < 1
