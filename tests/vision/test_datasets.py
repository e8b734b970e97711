from pathlib import Path

import numpy as np
import pytest

from rmdd_common.errors import InputError
from rmdd_common.readings import Detection
from rmdd_vision.datasets import Sample, read_samples
from rmdd_vision.evaluation import Case, average_precision, behavior_figures, object_figures
from rmdd_vision.labels import BEHAVIORS
from rmdd_vision.verdict import Verdict


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def test_class_folders_name_the_labels_and_imply_the_view(tmp_path):
    write(tmp_path, {"Safe/a.JPG": "x", "Texting - Left/b.mp4": "x", "Safe/notes.txt": "x"})
    samples = read_samples([tmp_path])
    assert [(s.label, s.view, s.video) for s in samples] == [
        ("safe", "front", ""),
        ("texting_left", "front", "b.mp4"),
    ]
    write(tmp_path, {"radio/c.png": "x"})
    assert {sample.view for sample in read_samples([tmp_path])} == {"side"}


def test_yolo_boxes_keep_the_cigarette_and_not_the_smoker(tmp_path):
    files = {
        "data.yaml": "names: [Smoking, Cigarette, seatbelt]",
        "train/images/a.jpg": "x",
        "train/images/b.jpg": "x",
        "train/labels/a.txt": "0 .5 .5 1 1\r\n\r\n1 .5 .5 .5 .25\r\n2 .1 .1 .1 .1",
    }
    smoker, nobody = read_samples([write(tmp_path, files) / "data.yaml"])
    assert smoker.label == "smoking"
    assert smoker.boxes == (Detection("smoking", 1.0, (0.25, 0.375, 0.75, 0.625)),)
    assert (nobody.label, nobody.boxes) == ("safe", ())


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"notes.txt": "x"}, "holds no images"),
        ({"juggling/a.jpg": "x"}, "'juggling' is unknown"),
        ({"images/a.jpg": "x", "labels/a.txt": "0 .5 .5 .1 .1"}, "no classes.txt"),
        ({"images/a.jpg": "x", "labels/a.txt": "0 90 9 9 9", "classes.txt": "phone"}, "line 1"),
        ({"images/a.jpg": "x", "labels/a.txt": "7 .5 .5 .1 .1", "classes.txt": "phone"}, "line 1"),
        ({"a.jpg": "x", "manifest.csv": "path,label,weight\na.jpg,safe,-1"}, "weight"),
    ],
)
def test_a_bad_set_is_refused_with_its_cause(tmp_path, files, cause):
    with pytest.raises(InputError, match=cause):
        read_samples([write(tmp_path, files)])


def case(label, guess, subject="a", video=""):
    scores = dict.fromkeys(BEHAVIORS, 0.0) | {guess or "safe": 1.0}
    verdict = Verdict("" if guess else "no driver is in view", scores=scores)
    return Case(Sample(Path(), label, subject, video=video), verdict)


def test_unavailable_is_a_miss_and_any_use_of_a_phone_is_a_phone():
    cases = [
        case("phone", "texting_left", video="one"),
        case("phone", "calling_right", video="one"),
        case("phone", "safe", video="one"),
        case("safe", None, "b", "two"),
    ]
    figures = behavior_figures(cases)
    assert (figures["top1"], figures["available"], figures["video_accuracy"]) == (0.5, 0.75, 0.5)
    assert figures["balanced_accuracy"] == pytest.approx(1 / 3)
    assert [part["top1"] for part in figures["subjects"].values()] == pytest.approx([2 / 3, 0])


def test_average_precision_by_hand():
    assert average_precision(np.array([True, True]), 2) == 1
    assert average_precision(np.array([], bool), 2) == 0
    assert average_precision(np.array([True, False, True]), 2) == pytest.approx(
        (51 + 50 * 2 / 3) / 101
    )


def test_a_box_is_found_once_and_rho_is_of_presence():
    def phone(score, right):
        return Detection("phone", score, (0, 0, right, 1))

    drawn = Sample(Path(), "phone", boxes=(phone(1, 1),))
    cases = [
        Case(drawn, Verdict(objects=(phone(0.9, 0.72), phone(0.8, 0.6)))),
        Case(Sample(Path(), "safe", boxes=()), Verdict(objects=(phone(0.6, 1),))),
        Case(Sample(Path(), "safe"), Verdict()),
    ]
    figures = object_figures(cases)["classes"]["phone"]
    assert figures["precision"] == pytest.approx(1 / 3)
    assert [figures[key] for key in ("recall", "map50", "map50_95", "rho")] == [1, 1, 0.5, 0.5]
