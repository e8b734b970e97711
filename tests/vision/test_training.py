import json

import cv2
import pytest

from clips import picture_at
from rmdd_cli.main import main
from rmdd_vision.datasets import read_samples
from rmdd_vision.model_format import SHIPPED

torch = pytest.importorskip("torch")
pytest.importorskip("timm")


@pytest.fixture
def own_camera(tmp_path):
    """Class folders, with one picture in each."""
    for label, picture in (("safe", picture_at(0)), ("drinking", 255 - picture_at(0))):
        (tmp_path / "set" / label).mkdir(parents=True)
        cv2.imwrite(str(tmp_path / "set" / label / "a.png"), picture)
    return tmp_path / "set"


def test_the_quick_paths_compute_the_same():
    from rmdd_vision.training.export import restore

    network = restore(SHIPPED).eval()
    conv = network.stride8[0].conv_dw.train()
    maps = torch.randn(2, conv.in_channels, 12, 16, requires_grad=True)
    quick, plain = (
        torch.autograd.grad(forward(conv, maps).square().sum(), maps)[0]
        for forward in (type(conv).forward, torch.nn.Conv2d.forward)
    )
    torch.testing.assert_close(quick, plain, atol=1e-4, rtol=1e-4)
    image = torch.randn(1, 1, 192, 256)
    before = network(image)
    network.hasten_stem()
    torch.testing.assert_close(network(image), before, atol=1e-2, rtol=1e-2)


def test_a_stopped_run_resumes_to_the_same_model(own_camera, tmp_path, monkeypatch, capsys):
    from rmdd_vision.training import fit

    monkeypatch.setattr(fit, "_BATCH", 4)
    monkeypatch.setattr(fit, "_SAVE_EVERY", 2)
    whole, resumed = tmp_path / "whole.onnx", tmp_path / "resumed.onnx"
    assert main(["train", "objects", str(own_camera), "--out", str(whole), "--steps", "3"]) == 0

    def interrupt(*_):
        raise KeyboardInterrupt

    samples, plan = read_samples([own_camera]), fit.Plan(SHIPPED, 3, adapt=True)
    with monkeypatch.context() as stop, pytest.raises(KeyboardInterrupt):
        stop.setattr(fit, "export", interrupt)
        fit.train(samples, plan, resumed)
    assert not resumed.exists()
    assert fit.train(samples, plan, resumed) < 1e-3
    assert resumed.read_bytes() == whole.read_bytes()
    assert b"network.py" not in whole.read_bytes()
    assert not list(tmp_path.glob("*.training"))

    capsys.readouterr()
    for model in (SHIPPED, whole):
        main(["predict", "behavior", str(own_camera / "drinking/a.png"), "--model", str(model)])
    before, after = (json.loads(line) for line in capsys.readouterr().out.splitlines())
    assert after["scores"] != before["scores"]


def test_a_bad_start_is_refused_and_the_old_model_kept(own_camera, tmp_path, capsys):
    out = tmp_path / "mine.onnx"
    out.write_text("old")
    assert main(["train", "behavior", str(own_camera), "--out", str(out), "--start", str(out)]) == 2
    assert "not a usable ONNX model" in capsys.readouterr().err
    assert out.read_text() == "old" and not list(tmp_path.glob("*.training"))


def test_an_unreadable_image_stops_training_with_one_line(own_camera, tmp_path, capfd):
    (own_camera / "safe/b.jpg").write_text("hello")
    assert main(["train", "behavior", str(own_camera), "--out", str(tmp_path / "m.onnx")]) == 2
    (line,) = capfd.readouterr().err.splitlines()
    assert "b.jpg" in line and not list(tmp_path.glob("m.onnx*"))
