import json

import cv2
import numpy as np
import pytest
from PIL import Image

from rmdd_cli.main import main
from rmdd_vision.labels import BEHAVIORS, OBJECTS
from rmdd_vision.stills import read_still


def lines(capsys, *words):
    assert main([str(word) for word in words]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_predict_prints_a_line_a_file(capsys, portrait, tmp_path):
    cv2.imwrite(str(tmp_path / "black.png"), np.zeros((90, 120), np.uint8))
    seen, dark = lines(capsys, "predict", "behavior", portrait, tmp_path / "black.png")
    assert (seen["file"], seen["available"], seen["label"]) == (str(portrait), True, "safe")
    assert tuple(seen["scores"]) == tuple(dark["scores"]) == BEHAVIORS
    assert sum(seen["scores"].values()) == pytest.approx(1, abs=1e-3)
    assert (dark["available"], dark["label"]) == (False, None) and "dark" in dark["reason"]
    (line,) = lines(capsys, "predict", "objects", portrait)
    assert tuple(line["scores"]) == OBJECTS and max(line["scores"].values()) < 0.5


def test_boxes_are_in_the_files_own_pixels(capsys, shared, tmp_path):
    small = shared / "data/frontal_behavior/images/cab_h_clip070_010.webp"
    cv2.imwrite(str(tmp_path / "big.jpg"), cv2.resize(cv2.imread(str(small)), None, fx=4, fy=4))
    found = lines(capsys, "predict", "objects", small, tmp_path / "big.jpg")
    one, other = (line["objects"][0] for line in found)
    assert one["label"] == other["label"] == "phone"
    assert np.divide(other["box"], 4) == pytest.approx(one["box"], abs=20)


def test_a_picture_reads_the_same_however_it_is_saved(portrait, tmp_path):
    grey = Image.open(portrait).convert("L")
    exif = Image.Exif()
    exif[274] = 6  # to be shown turned a quarter clockwise
    grey.rotate(90, expand=True).save(tmp_path / "turned.png", exif=exif)
    grey.convert("RGBA").save(tmp_path / "alpha.tif")
    Image.fromarray(np.asarray(grey).astype(np.uint16) * 257).save(tmp_path / "deep.png")
    for name in ("turned.png", "alpha.tif", "deep.png"):
        picture, size = read_still(tmp_path / name)
        assert size == grey.size
        assert np.corrcoef(picture[..., 0].ravel(), np.ravel(grey))[0, 1] > 0.999


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_text("hello"), "not an image"),
        (lambda path: path.write_bytes(path.read_bytes()[:3000]), "truncated"),
        (lambda path: path.write_bytes(b""), "empty"),
        (lambda path: path.unlink(), "no such file"),
        (lambda path: Image.new("1", (9000, 9000)).save(path), "over the limit"),
    ],
)
def test_an_unreadable_image_gets_one_line(capfd, portrait, spoil, cause):
    spoil(portrait)
    assert main(["predict", "objects", str(portrait)]) == 2
    (line,) = capfd.readouterr().err.splitlines()
    assert portrait.name in line and cause in line


def test_evaluate_reports_by_subject(capsys, portrait):
    manifest = portrait.with_name("manifest.csv")
    manifest.write_text("path,label,subject\nportrait.png,safe,a\nportrait.png,smoking,b\n")
    (result,) = lines(capsys, "evaluate", "behavior", manifest, "--json")
    assert [part["top1"] for part in result["subjects"].values()] == [1, 0]
    (result,) = lines(capsys, "evaluate", "objects", manifest, "--json")
    assert (result["classes"]["smoking"]["rho"], result["map50"]) == (0, None)
    for model in ("behavior", "objects"):
        assert main(["evaluate", model, str(manifest), "--subjects", "a"]) == 0
        assert "recall" in capsys.readouterr().out
