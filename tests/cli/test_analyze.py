import json

import cv2
import numpy as np
import pytest

from clips import ASLEEP_S, CLIP, DURATION_S, steady, write_video
from rmdd_bringup.offline import Job, analyze
from rmdd_common.settings import load_settings


def alerts_of(path, profile="default"):
    return [(a.cause, a.time_s) for a in analyze(Job(path, load_settings(profile))).alerts]


@pytest.fixture(scope="module")
def reference():
    return alerts_of(CLIP)


def test_the_result_has_the_documented_shape(rmdd):
    done = rmdd("analyze", CLIP, "--json")
    assert (done.returncode, done.stderr) == (0, "")
    result = json.loads(done.stdout)
    assert result["duration_s"] == DURATION_S
    [event] = result["events"]
    assert event["kind"] == "eyes_closed"
    assert (event["start_s"], event["end_s"]) == pytest.approx(ASLEEP_S, abs=0.3)
    first, second = result["alerts"]
    assert first.keys() == {"time_s", "level", "cause"}
    assert (first["cause"], second["cause"]) == ("microsleep", "sleep")
    assert 1 <= first["time_s"] - ASLEEP_S[0] <= 2
    assert result["availability"].keys() == {"face", "behavior", "voice", "alcohol"}
    assert result["availability"]["face"] > 0.95


def grey(picture):
    return cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)


UNEVEN_S = np.cumsum([0, *np.random.default_rng(0).uniform(0.015, 0.125, 140)])


@pytest.mark.parametrize(
    ("name", "times_s", "options"),
    [
        ("10.mp4", steady(10), {}),
        ("30.mov", steady(30), {}),
        ("60.mkv", steady(60), {}),
        ("uneven.mkv", UNEVEN_S, {}),
        ("grey.ts", steady(25), {"change": grey}),
        ("mpeg4.avi", steady(20), {"codec": "mpeg4"}),
        ("phone.mp4", steady(30), {"change": lambda p: np.rot90(p), "rotation": -90}),
    ],
)
def test_the_same_drive_saved_another_way_gives_the_same_warning(
    tmp_path, reference, name, times_s, options
):
    alerts = alerts_of(write_video(tmp_path / name, times_s, **options))
    assert [cause for cause, _ in alerts] == [cause for cause, _ in reference]
    assert [t for _, t in alerts] == pytest.approx([t for _, t in reference], abs=0.5)


def test_a_clips_result_does_not_depend_on_the_clip_before_it(tmp_path):
    before = analyze(Job(CLIP, load_settings())).result()
    alerts_of(write_video(tmp_path / "other.mp4", steady(10, 6), np.fliplr))
    assert analyze(Job(CLIP, load_settings())).result() == before


def test_the_paper_profile_judges_the_overall_risk_once_a_second():
    trip = analyze(Job(CLIP, load_settings("paper")))
    assert {alert.cause for alert in trip.alerts} == {"combined"}
    assert all(alert.time_s % 1 == 0 for alert in trip.alerts)


def test_a_file_cut_short_is_analysed_as_far_as_it_goes_and_says_so(rmdd, tmp_path):
    path = write_video(tmp_path / "cut.mp4", steady(20), movflags="faststart")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 7 // 10])
    done = rmdd("analyze", path, "--json")
    assert "cut short" in done.stderr
    assert json.loads(done.stdout)["alerts"][0]["cause"] == "microsleep"


@pytest.mark.parametrize("command", [("analyze",), ("run", "--input")])
@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("gone.mp4", None, "no such file"),
        ("empty.mp4", b"", "empty"),
        ("noise.mp4", bytes(range(256)) * 40, "not readable"),
        ("notes.txt", b"Drove to the depot.\n" * 100, "no video or sound"),
        ("noise.mcap", bytes(range(256)) * 40, "noise.mcap"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_one_clear_line(rmdd, ros, tmp_path, command, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    done = rmdd(*command, tmp_path / name, "--record", tmp_path / "bag", "--json")
    [line] = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (2, "")
    assert name in line
    assert cause in line
    assert not (tmp_path / "bag").exists()


def test_media_with_no_bag_to_go_into_is_refused(rmdd):
    done = rmdd("analyze", CLIP, "--record-media", "all")
    assert (done.returncode, done.stdout) == (2, "")
    assert "--record DIR" in done.stderr


@pytest.mark.parametrize("command", [("analyze",), ("run", "--input")])
def test_record_never_overwrites(rmdd, ros, tmp_path, command):
    (tmp_path / "precious.txt").write_text("mine")
    done = rmdd(*command, CLIP, "--record", tmp_path)
    assert done.returncode == 2
    assert [path.name for path in tmp_path.iterdir()] == ["precious.txt"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("fusion: {voice_weight: 0.9}", "voice alone"),
        ("fusion: {window: 1}", "window"),
        ("fusion: {window_s: fast}", "window_s"),
        ("fusoin: {window_s: 1}", "fusoin"),
        ("camera: {width: 1}", "width"),
        ("fusion: [1", "not YAML"),
        ("- fusion", "indented"),
        ("version: 2", "upgrade"),
    ],
)
def test_a_bad_configuration_names_its_file_and_fault(rmdd, tmp_path, text, cause):
    (tmp_path / "car.yaml").write_text(text)
    done = rmdd("analyze", CLIP, "--config", tmp_path / "car.yaml")
    [line] = done.stderr.splitlines()
    assert done.returncode == 2
    assert "car.yaml" in line
    assert cause in line
