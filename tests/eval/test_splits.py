import json
import shutil
import wave

import cv2
import numpy as np
import pytest

from clips import picture_at, steady, write_video
from rmdd_cli.main import main
from rmdd_common.errors import InputError
from rmdd_eval.splits import audit_splits


def scene(seed):
    coarse = np.random.default_rng(seed).integers(0, 256, (12, 16, 3), np.uint8)
    return cv2.resize(coarse, (320, 240), interpolation=cv2.INTER_CUBIC)


def save(path, picture):
    path.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(path), picture)


def names(findings):
    return sorted(sorted(f["path"].rpartition("/")[2] for f in x["files"]) for x in findings)


def test_each_kind_of_leak_is_found_and_nothing_else(tmp_path, capsys):
    for number in range(6):
        save(tmp_path / f"{number}.png", scene(number))
    shutil.copy(tmp_path / "0.png", tmp_path / "copy.png")
    shutil.copy(tmp_path / "3.png", tmp_path / "twice.png")
    save(tmp_path / "small.jpg", cv2.convertScaleAbs(scene(1)[::2, ::2], alpha=0.7, beta=20))
    save(tmp_path / "mirror.png", scene(2)[:, ::-1])
    save(tmp_path / "black.png", scene(0) * 0)
    save(tmp_path / "grey.png", scene(0) * 0 + 90)
    train = [f"{name}.png,train,Ann" for name in (0, 1, 2, 3, "twice", "black")]
    test = [
        f"{name},Test,Bo" for name in ("4.png", "copy.png", "small.jpg", "mirror.png", "grey.png")
    ]
    rows = ["path,split,subject", *train, *test, "5.png,test,ANN"]
    (tmp_path / "manifest.csv").write_text("\n".join(rows))

    assert main(["evaluate", "splits", str(tmp_path), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert not result["clean"] and result["splits"] == {"train": 6, "test": 6}
    assert names(result["identical"]) == [["0.png", "copy.png"]]
    assert names(result["near_duplicates"]) == [["1.png", "small.jpg"], ["2.png", "mirror.png"]]
    assert result["shared_subjects"] == [{"subject": "Ann", "splits": {"train": 6, "test": 1}}]
    assert main(["evaluate", "splits", str(tmp_path), "--check"]) == 1
    assert "small.jpg (test)" in capsys.readouterr().out


def test_a_cropped_copy_is_found_but_not_another_driver_in_the_same_car(tmp_path):
    def cabin(driver):
        picture = scene(10)
        for x, y, grey in np.random.default_rng(0).integers(0, 240, (80, 3)).tolist():
            cv2.rectangle(picture, (x * 4 // 3, y), (x * 4 // 3 + 14, y + 9), (grey,) * 3, -1)
        picture[50:200, 90:230] = scene(driver)[50:200, 90:230]
        return picture

    save(tmp_path / "train/ann.png", cabin(1))
    save(tmp_path / "test/bo.png", cabin(2))
    save(tmp_path / "test/crop.jpg", cabin(1)[20:-10, 40:-15])
    assert names(audit_splits([tmp_path])["near_duplicates"]) == [["ann.png", "crop.jpg"]]


def test_folders_name_the_splits_and_a_frame_is_traced_to_its_video(tmp_path):
    save(tmp_path / "train/safe/a.png", scene(0))
    save(tmp_path / "test/safe/b.png", scene(1))
    (tmp_path / "test/broken.jpg").write_text("no picture")
    result = audit_splits([tmp_path])
    assert result["clean"] and "broken.jpg" in result["compared_by_hash_only"][0]

    write_video(tmp_path / "train/drive.mp4", steady(10, 3))
    save(tmp_path / "test/frame.jpg", picture_at(1.7))
    result = audit_splits([tmp_path / "train", tmp_path / "test"])
    assert names(result["near_duplicates"]) == [["drive.mp4", "frame.jpg"]]


def test_with_no_split_column_participants_are_the_sides(tmp_path):
    def tune(name, seed, rate_hz, gain):
        pitches_hz = np.random.default_rng(seed).uniform(200, 3000, 10).repeat(rate_hz // 5)
        with wave.open(str(tmp_path / name), "wb") as file:
            file.setparams((1, 2, rate_hz, 0, "NONE", ""))
            file.writeframes(np.int16(gain * np.sin(2 * np.pi * pitches_hz.cumsum() / rate_hz)))

    tune("a.wav", 0, 16_000, 20_000)
    tune("quiet.wav", 0, 44_100, 3000)
    tune("other.wav", 1, 16_000, 20_000)
    (tmp_path / "manifest.csv").write_text("path,subject\na.wav,A\nquiet.wav,B\nother.wav,B")
    result = audit_splits([tmp_path])
    assert result["divided_by"] == "subject"
    assert names(result["near_duplicates"]) == [["a.wav", "quiet.wav"]]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("path,label\na,x\nb,y", "names no split or subject"),
        ("path,split\na,train\nb,", "b has no split"),
        ("path,split\na,train\nb,Train", "the same split"),
    ],
)
def test_a_manifest_without_two_sides_is_refused(tmp_path, table, cause):
    (tmp_path / "a").touch()
    (tmp_path / "b").touch()
    (tmp_path / "manifest.csv").write_text(table)
    with pytest.raises(InputError, match=cause):
        audit_splits([tmp_path / "manifest.csv"])
