"""The main job: real nodes, real DDS and the real models, on the bundled clip."""

import json
import re
import shutil
from pathlib import Path

import psutil
import pytest
from rosbags.highlevel import AnyReader

from clips import ASLEEP_S, CLIP, DURATION_S, steady, write_video
from live import FACE_ONLY, Run, listening, wait_for
from rmdd_common import topics

pytestmark = [pytest.mark.graph, pytest.mark.usefixtures("ros")]


def assert_warned_of_sleep(result):
    first, second = result["alerts"]
    assert (first["cause"], first["level"]) == ("microsleep", "warning")
    assert (second["cause"], second["level"]) == ("sleep", "critical")
    assert 1 <= first["time_s"] - ASLEEP_S[0] <= 2.5
    assert result["duration_s"] == pytest.approx(DURATION_S, abs=1)


def test_the_demo_warns_and_its_bag_gives_the_very_same_result(rmdd, tmp_path):
    bag = tmp_path / "bag"
    with Run("demo", "--record", bag) as run, listening(topics.ALERT, topics.STATE) as listener:
        wait_for(lambda: listener.causes())
        nodes = run.nodes()
        result = run.result()
        wait_for(lambda: len(listener.heard[topics.ALERT]) == 4)
    assert {"player", "face", "vision", "fusion", "alarm", "recorder"} <= nodes.keys()
    assert not any(node.is_running() for node in nodes.values())
    assert_warned_of_sleep(result)
    assert listener.causes() == ["microsleep", "sleep"]
    assert {"safe", "alert"} <= {state.state for state in listener.heard[topics.STATE]}
    assert "microsleep" in Path(result.pop("report")).read_text().lower()

    assert json.loads(rmdd("analyze", bag, "--json").stdout) == result
    assert json.loads(rmdd("analyze", bag, "--profile", "default", "--json").stdout) == result
    with AnyReader([bag]) as reader:
        kinds = {
            type(reader.deserialize(data, c.msgtype)).__name__ for c, _, data in reader.messages()
        }
    assert "rmdd_msgs__msg__FaceState" in kinds
    assert not any("Image" in kind or "Audio" in kind for kind in kinds)


@pytest.mark.parametrize("media", ["none", "alerts", "all"])
def test_a_bag_plays_through_the_live_graph(rmdd, tmp_path, media):
    rmdd("analyze", CLIP, *FACE_ONLY, "--record", tmp_path / "bag", "--record-media", media)
    with Run("run", "--input", tmp_path / "bag", *FACE_ONLY) as run:
        assert_warned_of_sleep(run.result())


def test_ctrl_c_leaves_no_process_and_a_whole_bag(rmdd, tmp_path):
    bag = tmp_path / "bag"
    with Run("run", "--input", CLIP, "--record", bag) as run, listening(topics.RISK) as listener:
        wait_for(lambda: len(listener.heard[topics.RISK]) > 8)
        nodes = list(run.nodes().values())
        result = run.interrupt()
    assert not psutil.wait_procs(nodes, timeout=0)[1]
    assert 2 <= result["duration_s"] < DURATION_S
    assert json.loads(rmdd("analyze", bag, "--json").stdout) == result


def test_two_runs_at_once_do_not_hear_each_other(tmp_path):
    awake = write_video(tmp_path / "awake.mp4", steady(20, 4))
    with Run("run", "--input", CLIP, *FACE_ONLY) as one, listening(topics.RISK) as listener:
        wait_for(lambda: len(listener.heard[topics.RISK]) > 8)
        with Run("run", "--input", awake, *FACE_ONLY) as other:
            assert other.result()["alerts"] == []
        assert_warned_of_sleep(one.result())


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
@pytest.mark.parametrize("middleware", ["rmw_fastrtps_cpp", "rmw_cyclonedds_cpp"])
def test_no_process_reaches_past_loopback(tmp_path, monkeypatch, middleware):
    """Whatever middleware the user's shell names, and with none of the tests' own settings."""
    for name in ("FASTRTPS_DEFAULT_PROFILES_FILE", "ROS_AUTOMATIC_DISCOVERY_RANGE"):
        monkeypatch.delenv(name)
    monkeypatch.setenv("RMW_IMPLEMENTATION", middleware)
    calls = "trace=bind,connect,sendto,sendmsg,sendmmsg,setsockopt"
    strace = ["strace", "-f", "--seccomp-bpf", "-e", calls, "-o", tmp_path / "calls"]
    words = ["--input", CLIP, "--audio", "no microphone", "--duration", 3]
    with Run("run", *words, prefix=strace) as run:
        assert run.result()["availability"]["face"] > 0
    traced = (tmp_path / "calls").read_text()
    assert set(re.findall(r'inet_(?:addr\(|pton\(AF_INET6, )"([^"]+)"', traced)) == {"127.0.0.1"}
