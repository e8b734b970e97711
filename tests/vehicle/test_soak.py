import json
import os
import subprocess
import sys
import wave

import numpy as np
import pytest

from clips import DURATION_S
from live import wait_for
from rmdd_bringup.soak.looping import loop_media, loop_table
from rmdd_bringup.soak.samples import Sample, summarise
from rmdd_bringup.usage import Usage, tree_usage
from rmdd_cli.commands.demo import CLIP
from rmdd_common.computer import Vitals
from rmdd_io.media import Media, read_samples
from rmdd_io.sensor_table import read_cabin_table


def half_an_hour(
    files_mib=lambda time_s: 0,
    *,
    data_mib=lambda time_s: 100,
    pid=lambda time_s: 2,
    throttled=lambda time_s: False,
):
    return [
        Sample(
            t,
            [
                Usage(1, "python", 0.01 * t, 20, 10),
                Usage(pid(t), "rmdd_face", 0.1 * t, data_mib(t) + files_mib(t), data_mib(t)),
            ],
            25.0,
            Vitals(50.0, throttled(t), False),
        )
        for t in range(5, 1801, 5)
    ]


def test_what_grows_during_the_warm_up_is_no_leak():
    result = summarise(half_an_hour(data_mib=lambda time_s: min(time_s, 200)))
    assert (result["growth_mib"], result["pss_mib"]["max"]) == (0, 220)
    assert result["cpu_percent"]["mean"] == 11
    assert result["nodes"]["face"] == {
        "cpu_percent": 10,
        "pss_mib": 200,
        "growth_mib": 0,
        "restarts": 0,
    }
    assert result["throttled"] is False


def test_a_leak_is_traced_to_its_node_even_as_the_kernel_drops_libraries():
    result = summarise(half_an_hour(lambda t: 50 - t / 90, data_mib=lambda t: 100 + t / 180))
    assert result["growth_mib"] == result["nodes"]["face"]["growth_mib"] == pytest.approx(8)
    assert result["nodes"]["supervisor"]["growth_mib"] == 0


def test_a_restart_and_a_moment_of_throttling_both_show():
    result = summarise(half_an_hour(pid=lambda t: 2 + (t > 60), throttled=lambda t: t == 900))
    assert (result["nodes"]["face"]["restarts"], result["throttled"]) == (1, True)


def test_a_tree_s_usage_includes_its_children():
    program = "ballast = b'x' * (64 << 20); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], **pipes) as child:
        child.stdout.readline()
        usages = tree_usage(os.getpid())
        child.communicate(b"\n")
    assert usages[0].pid == os.getpid()
    assert 64 < next(usage.data_mib for usage in usages if usage.pid == child.pid) < 128
    wait_for(lambda: tree_usage(child.pid) == [])


def test_a_looped_video_runs_on_without_a_seam(tmp_path):
    loop_media(CLIP, 15, tmp_path / "long.mkv")
    with Media(tmp_path / "long.mkv") as media:
        times_s = [frame.time_s for frame in media.read(120, sound=False)]
        assert media.notes() == []
    assert times_s[-1] == pytest.approx(2 * DURATION_S, abs=0.15)
    assert np.diff(times_s) == pytest.approx(0.05, abs=0.01)


def test_looped_sound_repeats_sample_for_sample(tmp_path):
    noise = np.random.default_rng(0).integers(-9999, 9999, 16_000, np.int16)
    with wave.open(str(tmp_path / "short.wav"), "wb") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes(noise.tobytes())
    loop_media(tmp_path / "short.wav", 2.5, tmp_path / "long.mkv")
    assert np.array_equal(read_samples(tmp_path / "long.mkv") * 32768, np.tile(noise, 3))


def test_a_looped_log_keeps_its_pace(tmp_path):
    (tmp_path / "short.csv").write_text("time_s,alcohol\n10,1\n12,2\n14,3\n")
    loop_table(tmp_path / "short.csv", 10, tmp_path / "long.csv")
    table = read_cabin_table(tmp_path / "long.csv")
    assert table.times_s.tolist() == [0, 2, 4, 6, 8, 10]
    assert table.values.ravel().tolist() == [1, 2, 3] * 2


@pytest.mark.graph
def test_the_command_outlasts_its_clip_and_keeps_no_trip(ros, rmdd, rmdd_home):
    done = rmdd("soak", "--input", CLIP, "--duration", 12, "--json")
    result = json.loads(done.stdout)
    assert done.returncode == bool(result["faults"])
    assert result["duration_s"] >= 12
    assert {"player", "face", "behavior", "fusion", "face_to_risk"} <= set(result["stages"])
    assert {"supervisor", "face", "store", "recorder"} <= set(result["nodes"])
    face, fused = result["stages"]["face"], result["stages"]["face_to_risk"]
    assert 0 < face["median"] <= face["max"]
    assert 0 < fused["median"] <= fused["max"]
    assert list(rmdd_home.iterdir()) == []


@pytest.mark.parametrize("words", [("--duration", "nan"), ("--duration", 1), ("--input", "no.mp4")])
def test_bad_input_gets_one_line(rmdd, words):
    done = rmdd("soak", *words)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
