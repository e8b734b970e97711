"""What goes wrong in a car, done to the real graph."""

import json
import resource
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest
from rosbags.highlevel import AnyReader

from clips import CLIP, DURATION_S, steady, write_video
from live import FACE_ONLY, Run, listening, wait_for
from rmdd_common import topics
from rmdd_common.convert import stamp_seconds
from rmdd_io.bag_reader import Bag

pytestmark = [pytest.mark.graph, pytest.mark.usefixtures("ros")]


@pytest.fixture(scope="module")
def long_drive(tmp_path_factory):
    """The driver falls asleep every ten seconds."""
    return write_video(tmp_path_factory.mktemp("clips") / "drive.mp4", steady(15, 8 * DURATION_S))


def sleeps(listener):
    return listener.causes().count("sleep")


def test_every_node_is_restarted_and_the_trip_goes_on(rmdd, long_drive, tmp_path):
    bag = tmp_path / "bag"
    heard = (topics.ALERT, topics.RISK)
    with Run("run", "--input", long_drive, "--record", bag) as run, listening(*heard) as listener:
        wait_for(lambda: len(listener.heard[topics.RISK]) > 4)
        before = run.nodes()
        for name, node in before.items():
            node.send_signal(signal.SIGSTOP if name in ("face", "recorder") else signal.SIGKILL)
            wait_for(lambda name=name, node=node: run.nodes().get(name, node).pid != node.pid)
        count = sleeps(listener)
        wait_for(lambda: sleeps(listener) > count)
        result = run.interrupt()
    assert len([note for note in result["notes"] if "starting it again" in note]) == len(before)
    last = result["alerts"][-1]
    assert last["cause"] == "sleep"
    assert 7 < last["time_s"] % DURATION_S < 9, "the player must carry on, not start again"
    assert json.loads(rmdd("analyze", bag, "--json").stdout)["alerts"][-1] == last
    [trip] = json.loads(rmdd("trips", "list", "--json").stdout)
    assert trip["duration_s"] == pytest.approx(result["duration_s"], abs=1)


def test_a_hung_node_is_ended_by_its_own_watchdog(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(
        "import time, rmdd_face.branch as face\n"
        "face.FaceBranch.update = lambda *_: time.sleep(3600)\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    drive = write_video(tmp_path / "drive.mp4", steady(10, 12))
    with Run("run", "--input", drive, *FACE_ONLY) as run:
        wait_for(lambda: "face" in run.nodes())
        face = run.nodes()["face"]
        wait_for(lambda: run.nodes().get("face", face).pid != face.pid)
        run.nodes()["face"].kill()
        result = run.interrupt()
    assert "the face node was killed by SIGALRM; starting it again" in result["notes"]
    assert [alert["cause"] for alert in result["alerts"]] == ["monitoring_degraded"]


def test_a_power_cut_loses_two_seconds_at_most_and_the_next_start_is_clean(rmdd, tmp_path):
    bag = tmp_path / "bag"
    words = ("run", "--input", CLIP, "--record", bag, "--driver", "Ada")
    with Run(*words) as run, listening(topics.RISK) as listener:
        wait_for(lambda: any(len(risk.alerts) == 2 for risk in listener.heard[topics.RISK]))
        nodes = list(run.nodes().values())
        mapped = [{m.path for m in node.memory_maps()} for node in nodes]
        run.signal_all(signal.SIGKILL)
        driven_s = listener.heard[topics.RISK][-1].time_s - listener.heard[topics.RISK][0].time_s
    segments = {Path(p) for paths in mapped for p in paths if p.startswith("/dev/shm/fastrtps_")}
    segments = {path for path in segments if "port" not in path.name and path.exists()}
    assert segments

    assert json.loads(rmdd("analyze", bag, "--json").stdout)["duration_s"] >= driven_s - 2
    with AnyReader([bag]) as reader:
        assert sum(c.topic == "/rmdd/risk" for c, _, _ in reader.messages()) >= 4 * (driven_s - 2)
    [trip] = json.loads(rmdd("trips", "list", "--json").stdout)
    assert trip["duration_s"] >= driven_s - 2

    with Run("run", "--input", CLIP, "--duration", 1, *FACE_ONLY) as run:
        assert run.result()["notes"] == []
    assert not any(path.exists() for path in segments)


def test_nodes_do_not_outlive_a_killed_supervisor():
    with Run("run", "--input", CLIP, *FACE_ONLY) as run, listening(topics.RISK) as listener:
        wait_for(lambda: listener.heard[topics.RISK])
        nodes = list(run.nodes().values())
        run.process.kill()
        gone = (psutil.STATUS_ZOMBIE, None)
        assert wait_for(lambda: all(status_of(node) in gone for node in nodes))


def status_of(process):
    try:
        return process.status()
    except psutil.NoSuchProcess:
        return None


def test_a_full_disk_stops_the_recording_and_not_the_alerts(rmdd, tmp_path):
    words = ("run", "--input", CLIP, "--record", tmp_path / "bag", "--record-media", "all")
    with Run(*words, *FACE_ONLY) as run, listening(topics.RISK) as listener:
        wait_for(lambda: len(listener.heard[topics.RISK]) > 8)
        size = sum(path.stat().st_size for path in (tmp_path / "bag").iterdir())
        run.nodes()["recorder"].rlimit(resource.RLIMIT_FSIZE, (size + 10_000,) * 2)
        result = run.result()
    assert [alert["cause"] for alert in result["alerts"]] == ["microsleep", "sleep"]
    [note] = result["notes"]
    assert note.startswith("recording stopped")
    recorded = json.loads(rmdd("analyze", tmp_path / "bag", "--json").stdout)
    assert 0 < recorded["duration_s"] < 6
    assert recorded["notes"] == []


def test_a_starved_face_node_drops_frames_and_builds_no_delay(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(
        "import time, rmdd_face.branch as face\n"
        "update = face.FaceBranch.update\n"
        "face.FaceBranch.update = lambda *args: time.sleep(0.2) or update(*args)\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with Run("run", "--input", CLIP, *FACE_ONLY) as run, listening(topics.FACE) as listener:
        result = run.result()
    stamps_s = [stamp_seconds(face.header.stamp) for face in listener.heard[topics.FACE]]
    assert len(stamps_s) < 5.5 * DURATION_S
    assert stamps_s[-1] - stamps_s[0] > DURATION_S - 2, "it must reach the clip's end with it"
    assert [alert["cause"] for alert in result["alerts"]] == ["microsleep", "sleep"]


@pytest.mark.parametrize("step_s", [400 * 86400, -3600])
def test_a_step_of_the_wall_clock_raises_no_alert_and_stalls_nothing(
    rmdd, long_drive, tmp_path, step_s
):
    clock, bag = tmp_path / "clock.so", tmp_path / "bag"
    step = [f"-DSTEP_S={step_s}", f"-DAT_S={int(time.monotonic()) + 12}"]
    source = Path(__file__).with_name("stepping_clock.c")
    subprocess.run(["cc", "-shared", "-fPIC", *step, source, "-o", clock], check=True)
    words = ("run", "--input", long_drive, "--duration", 20, "--record", bag, *FACE_ONLY)
    with Run(*words, prefix=["env", f"LD_PRELOAD={clock}"]) as run:
        result = run.result()
    stamps_s = [stamp_seconds(risk.header.stamp) for *_, risk in Bag(bag).messages(topics.RISK)]
    assert stamps_s[-1] - stamps_s[0] == pytest.approx(step_s + 20, abs=2)
    assert [alert["cause"] for alert in result["alerts"]] == ["microsleep", "sleep"] * 2
    assert result["availability"]["face"] > 0.9
    assert json.loads(rmdd("analyze", bag, "--json").stdout) == result
    with AnyReader([bag]) as reader:
        assert reader.duration < 120e9
