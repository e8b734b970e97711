import csv
import json
import shutil
from itertools import product

import numpy as np
import pytest

from clips import steady, write_video
from rmdd_bringup.offline import Job, analyze
from rmdd_cli.main import main
from rmdd_common.errors import InputError
from rmdd_common.readings import Event, Reading
from rmdd_common.settings import Settings, load_settings
from rmdd_common.trip import Trip
from rmdd_eval.fusion import perceived
from rmdd_eval.fusion.evaluation import evaluate_fusion
from rmdd_eval.fusion.study import Clip, read_study
from rmdd_eval.workers import attempt
from rmdd_fusion.params import FusionParams

FACE_ONLY = Settings({"graph": {"without": ["vision", "voice"]}})
NAMES = ("P1", "P2", "=<b>P3</b>")


@pytest.fixture
def manifest(tmp_path, cached_clip, random_readings):
    rng = np.random.default_rng(2)
    rows = ["path,subject,b,f,v,role"]
    conditions = [*product((0, 1), repeat=3), (0, 0, 0), (0, 0, 0)]
    plan = [(name, *condition, "") for name in NAMES for condition in conditions]
    plan += [
        ("solo", 1, 0, 0, "primary"),
        ("P1", 0, 1, 0, "Stress"),
        ("P9", 0, 0, 0, "supplementary"),
    ]
    for number, (name, b, f, v, role) in enumerate(plan):
        cached_clip(f"{number}.wav", random_readings(rng, b=b, f=f, v=v))
        rows.append(f"{number}.wav,{name},{b},{f},{v},{role}")
    (tmp_path / "manifest.csv").write_text("\n".join(rows))
    return tmp_path / "manifest.csv"


@pytest.fixture
def perceptions(monkeypatch):
    """Runs the models in this process, and lists the jobs that they were run on."""
    jobs = []

    def run_here(task, new, workers):
        jobs.extend(new)
        yield from ((index, attempt(task, job)) for index, job in enumerate(new))

    monkeypatch.setattr(perceived, "run_locally", run_here)
    return jobs


def test_one_command_gives_every_table_and_file(manifest, tmp_path, rmdd):
    out = tmp_path / "out"
    done = rmdd("evaluate", "fusion", manifest, "--json", "--out", out)
    result = json.loads(done.stdout)
    assert (done.returncode, done.stderr) == (0, "")
    assert result == json.loads((out / "results.json").read_text())
    assert len(result["methods"]) == 7 and {"hrg_bfv", "legacy"} <= result["methods"].keys()
    for method in result["methods"].values():
        assert method["clips"] == 31
        for name in ("balanced_accuracy", "macro_f1", "recall", "specificity", "roc_auc"):
            assert method["intervals"][name][0] <= method[name] <= method["intervals"][name][1]
    assert result["modalities"]["V"]["recall"] == 0
    assert 0 < result["modalities"]["V"]["coverage"] < 1
    assert result["voice_caps"]["0.4"]["recall"] == result["methods"]["configured"]["recall"]
    assert result["voice_caps"]["1"]["recall"] > result["voice_caps"]["0"]["recall"]
    assert 0 < result["windows"]["voiced"] < result["windows"]["all"] == 31 * 25
    assert result["participants"]["solo"]["hrg_bfv"]["balanced_accuracy"] is None
    assert [role["hrg_bfv"]["clips"] for role in result["roles"].values()] == [1, 1]
    assert result["folds"].keys() == {*NAMES, "solo"}
    assert result["version"] and result["models"] and result["parameters"]["fusion"]

    with (out / "windows.csv").open() as file:
        rows = list(csv.DictReader(file))
    warned = {row["path"] for row in rows if row["warnings"]}
    assert warned == {clip["path"] for clip in result["clips"] if clip["alerted"]["hrg_bfv"]}
    assert len(rows) == 33 * 25 and not any(row["subject"].startswith("=") for row in rows)

    params = load_settings(config=out / "parameters.yaml").get(FusionParams)
    assert params == FusionParams(**result["chosen"]["parameters"])
    page = (out / "report.html").read_text()
    assert "&lt;b&gt;P3" in page and "<b>P3" not in page and page.count("<svg") == 3


def test_the_terminal_gets_tables_and_the_files_go_under_home(manifest, rmdd_home, capsys):
    assert main(["evaluate", "fusion", str(manifest)]) == 0
    printed = capsys.readouterr().out
    assert all(f"Table {number}" in printed for number in (3, 4, 5, 6))
    assert str(next(rmdd_home.glob("evaluations/*/report.html"))) in printed


def test_only_an_earlier_evaluation_is_overwritten(manifest, tmp_path):
    for _ in range(2):
        evaluate_fusion(manifest, Settings(), tmp_path / "out")
    (tmp_path / "parameters.yaml").write_text("mine")
    with pytest.raises(InputError, match="would be overwritten"):
        evaluate_fusion(manifest, Settings(), tmp_path)
    assert (tmp_path / "parameters.yaml").read_text() == "mine"


def test_timed_labels_give_recall_delay_and_false_warnings(tmp_path, cached_clip):
    def asleep(from_s):
        return [
            Reading(
                branch="face",
                time_s=time_s,
                score=1.0,
                evidence={"microsleep": 1.0},
                events=(Event("eyes_closed", from_s - 1, time_s),),
            )
            for time_s in np.arange(from_s, 6, 0.25).tolist()
        ]

    for name, readings in {"a": asleep(2), "b": [], "c": asleep(4), "d": asleep(3)}.items():
        cached_clip(f"{name}.wav", readings)
    rows = "a.wav,A,0,1,0\nb.wav,A,0,0,0\nc.wav,B,0,0,0\nd.wav,B,0,1,0"  # d was never timed
    (tmp_path / "manifest.csv").write_text(f"path,subject,b,f,v\n{rows}")
    (tmp_path / "events.csv").write_text("path,kind,start_s,end_s\na.wav,eyes_closed,1,6")
    events = evaluate_fusion(tmp_path, Settings())["events"]["hrg_bfv"]
    assert (events["clips"], events["recall"], events["mean_delay_s"]) == (3, 1, 1.25)
    assert events["false_warnings_per_hour"] == 3600 / 18


def test_calibration_that_teaches_nothing_is_pointed_out(manifest, cached_clip):
    cached_clip("brief.wav", [], calibrates=True)
    manifest.write_text(manifest.read_text() + "\nbrief.wav,P2,,,,calibration")
    (note,) = evaluate_fusion(manifest, Settings())["notes"]
    assert "P2" in note and "no baseline" in note


def test_one_recording_under_two_participants_is_pointed_out(manifest):
    manifest.write_text(manifest.read_text() + "\n0.wav,P2,0,0,0,")
    assert "same recording" in evaluate_fusion(manifest, Settings())["notes"][0]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("a,A,1,0,0\nlost,B,0,0,0\ngone,B,0,0,0", "missing .*lost, .*gone"),
        ("a,P1,1,0,0\nb,p1,0,0,0", r"too few participants .*\(P1\)"),
        ("a,A,1,0,0\nb,B,0,0,0,stress", "too few participants"),
        ("a,A,1,0,0\nb,B,0,1,0", "no primary clip is safe"),
        ("a,A,2,0,0\nb,B,0,0,0", "a: b is '2'"),
        ("a,A,1,,0\nb,B,0,0,0", "a: f is ''"),
        ("a,,1,0,0\nb,B,0,0,0", "lacks"),
        ("a,A,1,0,0,test\nb,B,0,0,0", "no role is named 'test'"),
        ("a,A,1,0,0\nb,B,0,0,0", "a: not readable"),
    ],
)
def test_a_bad_study_is_refused_before_any_clip_is_analysed(tmp_path, perceptions, rows, cause):
    for name in "ab":
        (tmp_path / name).write_text("no video")
    (tmp_path / "manifest.csv").write_text(f"path,subject,b,f,v,role\n{rows}")
    with pytest.raises(InputError, match=cause):
        evaluate_fusion(tmp_path, Settings(), tmp_path / "out")
    assert not perceptions and not (tmp_path / "out").exists()


def test_a_label_overrides_the_conditions(tmp_path):
    (tmp_path / "a").touch()
    rows = "a;A;0;0;1;0\na;A;0;0;0;TRUE\n\na;B;0;1;0;\na;B;;;;;Calibration"
    (tmp_path / "manifest.csv").write_text(f"Study 1\nPath;Subject;B;F;V;Label;Role\n{rows}")
    assert [clip.dangerous for clip in read_study(tmp_path)] == [False, True, True, False]


def clip_of(path, subject="A", role="primary"):
    return Clip(path.name, path, subject, False, False, False, False, role)


def test_the_cache_follows_content_parameters_and_calibration(tmp_path, perceptions):
    video = write_video(tmp_path / "a.mp4", steady(10, 1))
    copy = shutil.copy(video, tmp_path / "copy.mp4")

    def runs(clips, settings=FACE_ONLY):
        perceptions.clear()
        return perceived.perceive(clips, settings), len(perceptions)

    first, count = runs([clip_of(video)])
    assert count == 1
    assert runs([clip_of(copy)], FACE_ONLY.updated({"fusion": {"voice_weight": 0.1}}))[1] == 0
    assert runs([clip_of(video)], FACE_ONLY.updated({"face": {"rate_hz": 5}}))[1] == 1
    assert runs([clip_of(write_video(copy, steady(10, 1.5)))])[1] == 1
    first[clip_of(video)].entry.with_suffix(".jsonl").write_text("cut")
    assert runs([clip_of(video)])[1] == 1

    calibration = clip_of(write_video(tmp_path / "calm.mp4", steady(10, 4)), role="calibration")
    found, count = runs([clip_of(video), clip_of(video, "B"), calibration])
    assert count == 2  # B has no calibration, so theirs is the entry from before
    assert perceptions[1].baseline == found[calibration].summary.baseline
    assert "eye_aspect_ratio" in perceptions[1].baseline


@pytest.mark.parametrize("media", ["none", "alerts", "all"])
def test_a_video_and_its_bag_give_the_alerts_of_analyze(tmp_path, perceptions, media):
    video = write_video(tmp_path / "a.mp4", steady(10, 7.5))
    recorder = {"folder": str(tmp_path / "bag"), "media": media, "margin_s": 1}
    expected = analyze(Job(video, FACE_ONLY.updated({"recorder": recorder}))).alerts
    (found,) = perceived.perceive([clip_of(tmp_path / "bag")], FACE_ONLY).values()
    trip = Trip()
    for window in found.windows(FusionParams()):
        trip.add(window)
    assert expected[0].cause == trip.alerts[0].cause == "microsleep"
    assert trip.alerts[0].time_s == pytest.approx(expected[0].time_s, abs=0.25 * (media == "all"))
    assert bool(found.summary.notes) == (media != "all")
