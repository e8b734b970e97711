import gzip
import json

import numpy as np
import pytest

from clips import steady, write_video
from rmdd_common.errors import InputError
from rmdd_common.settings import Settings
from rmdd_eval.face_methods import evaluate_face
from rmdd_face.branch import FaceBranch
from rmdd_face.params import FaceParams


def table(open_ear, shut_share):
    seconds = np.arange(240)
    ears = np.where(seconds % 10 < 10 * shut_share, 0.06, open_ear)
    return "time_s,ear\n" + "".join(f"{t},{ear}\n" for t, ear in zip(seconds, ears, strict=True))


@pytest.fixture
def study(tmp_path):
    """One person with wide eyes, and one whose open eyes are below the fixed threshold."""
    rows = ["path,label,subject"]
    for person, ear in (("wide", 0.3), ("narrow", 0.19)):
        for label, share in (("alert", 0), ("drowsy", 0.3)):
            (tmp_path / f"{person}_{label}.csv").write_text(table(ear, share))
            rows.append(f"{person}_{label}.csv,{label},{person}")
    (tmp_path / "manifest.csv").write_text("\n".join(rows))
    return tmp_path


def test_calibration_ends_false_positives_and_m4_makes_no_invalid_update(study, rmdd):
    (result,) = json.loads(rmdd("evaluate", "face", study, "--json").stdout)["tables"]
    methods = result["methods"]
    assert [m["false_positive_rate"] for m in methods.values()] == [0.5, 0.5, 0, 0, 0]
    assert methods["M4"]["balanced_accuracy"] == methods["M4"]["fitted_balanced_accuracy"] == 1
    assert (methods["M3"]["invalid_updates"], methods["M4"]["invalid_updates"]) == (30, 0)
    assert "paper BA" in rmdd("evaluate", "face", study).stdout


def test_tables_as_people_save_them_give_the_same_result(study):
    clean = evaluate_face(study, Settings())["tables"]
    text = table(0.3, 0.3).replace(",", ";").replace(".", ",").replace("time_s;ear", "Time (s);EAR")
    (study / "saved.csv.gz").write_bytes(gzip.compress(f"\ufeffSession 2\n\n{text}".encode()))
    manifest = study / "manifest.csv"
    manifest.write_text(manifest.read_text().replace("wide_drowsy.csv,d", "saved.csv.gz,D"))
    assert evaluate_face(study, Settings())["tables"] == clean


@pytest.mark.parametrize(
    ("file", "text", "complaint"),
    [
        ("wide_alert.csv", "time_s,eyes\n0,0.3", "no column named ear"),
        ("wide_alert.csv", "time_s,ear\n1,0.3\n1,0.3", "line 3: time_s does not rise"),
        ("wide_drowsy.csv", "time_s,ear,mar\n1,0.3,0", "no alert recording has its columns"),
        ("manifest.csv", "path,label,subject\nwide_drowsy.csv,drowsy,a", "a has no alert"),
        ("manifest.csv", "path,label,subject\nwide_drowsy.csv,tired,a", "the label 'tired'"),
    ],
)
def test_bad_input_names_its_cause(study, file, text, complaint):
    (study / file).write_text(text)
    with pytest.raises(InputError, match=complaint):
        evaluate_face(study, Settings())


def test_videos_are_read_from_the_folders_of_uta_rldd(tmp_path):
    folder = tmp_path / "Fold1_part1" / "07"
    folder.mkdir(parents=True)
    write_video(folder / "0.mov", steady(10, 4))
    write_video(folder / "10.MOV", steady(10, 8))
    (result,) = evaluate_face(tmp_path, Settings())["tables"]
    assert result["features"] == "video" and list(result["by_person"]["M4"]) == ["07"]
    m0 = result["methods"]["M0"]
    assert m0["false_positive_rate"] == 0 and m0["drowsy_recall"] >= 0.5


def test_training_writes_models_that_load_and_overwrites_none(shared, tmp_path, rmdd):
    pytest.importorskip("torch")
    folder = shared / "data" / "frontal_drivers"
    pictures = sorted(folder.glob("*/*.webp"))[::2]
    (tmp_path / "faces.csv").write_text("\n".join(["path", *map(str, pictures)]))
    words = ["train", "face", tmp_path / "faces.csv", "--out", tmp_path / "models"]
    words += ["--teacher", shared / "models" / "face_landmarker.task"]
    done = rmdd(*words, "--examples", 2000, "--epochs", 1)
    assert done.returncode == 0, done.stderr
    FaceBranch(FaceParams(models=str(tmp_path / "models")))
    again = rmdd(*words)
    assert again.returncode == 2 and "already in use" in again.stderr
