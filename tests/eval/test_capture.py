import io
import json
from collections import Counter

import pytest

from rmdd_cli.commands.demo import CLIP
from rmdd_cli.main import main
from rmdd_common.tables import read_records
from rmdd_common.trip import Trip
from rmdd_eval.capture import filming
from rmdd_eval.fusion.study import read_study
from rmdd_io.bag_reader import Bag


@pytest.fixture
def capture(tmp_path, monkeypatch, capsys):
    """Runs the command on typed answers, with a stand-in for the graph that numbers its takes."""
    made = []

    def run(subject, typed, *words, lasts_s=30):
        def record(inputs, settings, folder, duration_s, cue, say):
            made.append(folder)
            folder.mkdir()
            (folder / "take").write_text(str(len(made)))
            trip = Trip()
            trip.duration_s = lasts_s
            return trip

        monkeypatch.setattr(filming, "record", record)
        monkeypatch.setattr(filming, "doubts", lambda *_: [])
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        status = main(["capture", str(tmp_path / "study"), "--subject", subject, "--json", *words])
        printed = capsys.readouterr()
        return status, json.loads(printed.out or "{}"), printed.err

    run.made = made
    return run


@pytest.mark.parametrize("typed", ["", "\n", "no\n"])
def test_nothing_is_recorded_without_a_yes(capture, tmp_path, typed):
    status, _, said = capture("P01", typed)
    assert status == 2 and "PICTURE AND SOUND" in said and "PARKED" in said
    assert not (tmp_path / "study").exists()


def test_two_participants_make_a_study_that_can_be_evaluated(capture, tmp_path):
    for subject in ("P01", "P02"):
        assert capture(subject, "", "--yes")[1]["recorded"] == 20
    clips = read_study(tmp_path / "study")
    staged = Counter((c.subject, c.b, c.f, c.v) for c in clips if c.role == "primary")
    assert len(staged) == 16 and set(staged.values()) == {2}
    assert sum(clip.role == "calibration" for clip in clips) == 8


def test_it_retakes_stops_and_resumes(capture, tmp_path):
    _, result, _ = capture("P01", "yes\n" + "\nr\n" + "\n\n" + "\n\n" + "q\n")
    assert result["recorded"] == 2
    assert (tmp_path / "study/P01/calibration_1/take").read_text() == "2"

    manifest = tmp_path / "study/manifest.csv"
    header, first, second = manifest.read_text().splitlines()
    manifest.write_text(f"{header},remark\n{first},glasses\n{second},\n")
    _, result, _ = capture("p01", "", "--yes")
    assert (result["remaining"], len(capture.made)) == ([], 3 + 18)
    rows = read_records(manifest)
    assert len(rows) == 20 and rows[0]["remark"] == "glasses"
    assert {row["subject"] for row in rows} == {"P01"}


def test_an_interrupted_take_is_erased(capture, tmp_path):
    _, result, _ = capture("P01", "", "--yes", lasts_s=4)
    assert result["recorded"] == 0 and len(capture.made) == 1
    assert not any((tmp_path / "study/P01").iterdir())


def test_a_code_that_is_a_path_is_refused(capture):
    assert capture("a/b", "", "--yes")[0] == 2 and not capture.made


@pytest.mark.graph
def test_a_real_take_is_a_bag_with_pictures_and_provenance(ros, rmdd, tmp_path):
    plan = ("--seconds", 5, "--calibrations", 1, "--repeats", 0)
    done = rmdd("capture", tmp_path / "study", "--subject", "P01", "--input", CLIP, "--yes", *plan)
    assert done.returncode == 0, done.stderr
    assert "Now." in done.stderr and "no sound was recorded" in done.stderr
    (row,) = read_records(tmp_path / "study/manifest.csv")
    bag = Bag(tmp_path / "study" / row["path"])
    assert bag.has_whole_video and bag.provenance["models"]
    assert next(bag.read(15)).image.ndim == 3
