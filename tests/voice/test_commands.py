import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from rmdd_cli.main import main
from rmdd_io.media import read_samples
from rmdd_voice.classifier import SHIPPED
from rmdd_voice.emotions import EMOTIONS


@pytest.fixture
def run(capsys):
    """The JSON lines of a command that succeeds."""

    def run(*words):
        assert main([*map(str, words), "--json"]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


@pytest.fixture
def refusal(capsys):
    def refusal(*words):
        assert main(list(map(str, words))) == 2
        (line,) = capsys.readouterr().err.splitlines()
        return line

    return refusal


@pytest.fixture
def manifest(tmp_path, utterances):
    rows = [
        f"{path},{label.title()},{subject}"
        for subject in ("emodb_03", "emodb_08", "emodb_13", "emodb_15")
        for label in ("angry", "neutral")
        for path in utterances(subject, label)[:2]
    ]
    path = tmp_path / "speech.csv"
    path.write_text("\n".join(["path,label,subject", *rows]))
    return path


def test_formats_rates_and_channels_agree(run, save, angry):
    kinds = [
        ("a.wav", 16_000, "mono"),
        ("b.wav", 8_000, "mono"),
        ("c.flac", 44_100, "stereo"),
        ("d.mp3", 22_050, "stereo"),
        ("e.m4a", 48_000, "mono"),
        ("f.opus", 48_000, "stereo"),
    ]
    lines = run("predict", "voice", *(save(name, angry, *rest) for name, *rest in kinds))
    for line in lines:
        assert line["available"] and line["label"] == "angry"
        assert tuple(line["scores"]) == EMOTIONS
        assert sum(line["scores"].values()) == pytest.approx(1, abs=1e-3)
        assert line["scores"] == pytest.approx(lines[0]["scores"], abs=0.1)


def test_a_files_result_does_not_depend_on_the_one_before(run, save, angry, calm):
    first, second = save("angry.wav", angry), save("calm.wav", calm)
    assert run("predict", "voice", first, second)[1:] == run("predict", "voice", second)


def test_silence_a_click_and_clipped_speech_are_unavailable(run, save, calm):
    files = [
        save("silence.wav", np.zeros(48_000)),
        save("click.wav", np.ones(10)),
        save("clipped.mp3", np.clip(30 * calm, -1, 1) / 4),
    ]
    lines = run("predict", "voice", *files)
    assert [line["available"] for line in lines] == [False] * 3
    assert ["clipped" in line["reason"] for line in lines] == [False, False, True]


@pytest.mark.parametrize("content", [b"", b"no sound"])
def test_a_file_that_is_no_sound_is_refused(refusal, tmp_path, content):
    (tmp_path / "a.wav").write_bytes(content)
    assert "a.wav" in refusal("predict", "voice", tmp_path / "a.wav")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "upgrade RMDD"),
        ({"bias": [0.0]}, "sizes do not agree"),
        ({"weights": [[0.0]] * 5}, "does not fit its embedder"),
        ({"encoder_sha256": "0"}, "another encoder"),
    ],
)
def test_a_model_that_does_not_fit_is_refused(refusal, save, tmp_path, change, cause):
    model = tmp_path / "model.json"
    model.write_text(json.dumps(json.loads(SHIPPED.read_text()) | change))
    assert cause in refusal("predict", "voice", save("a.wav", np.zeros(9)), "--model", model)


def test_predict_loads_no_training_library(save):
    code = (
        "import sys; from rmdd_cli.main import main; main(sys.argv[1:]); "
        "sys.exit(len({'torch', 'sklearn', 'scipy'} & set(sys.modules)))"
    )
    command = [sys.executable, "-c", code, "predict", "voice", save("a.wav", np.zeros(16_000))]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(result.stdout)["available"] is False and not result.stderr


def test_analyze_finds_the_anger_and_raises_no_alert(run, save, angry, calm):
    (result,) = run("analyze", save("drive.m4a", np.concatenate([calm, np.zeros(32_000), angry])))
    (event,) = result["events"]
    assert event["kind"] == "anger" and event["start_s"] > len(calm) / 16_000
    assert result["alerts"] == [] and result["availability"]["voice"] > 0.7


def test_a_trained_model_is_scored_on_its_test_speakers(run, manifest, noise, tmp_path):
    model, car = tmp_path / "model.json", noise / "car" / "road_1.opus"
    (report,) = run("train", "voice", manifest, "--out", model, "--noise", car)
    assert [part["speakers"] for part in report["split"].values()] == [2, 1, 1]
    assert "emodb" not in model.read_text()

    words = "evaluate", "voice", manifest, "--model", model, "--split", "test", "--noise", car
    (result,) = run(*words)
    assert list(result["conditions"]) == ["clean", "20 dB", "10 dB", "0 dB"]
    clean = result["conditions"]["clean"]
    assert result["speakers_trained_on"] == 0 and clean["count"] == 4
    assert clean["uar"] == clean["angry_auc"] == 1
    assert run(*words) == [result]


def test_evaluate_says_when_the_model_knows_the_speakers(capsys, manifest):
    assert main(["evaluate", "voice", str(manifest)]) == 0
    output, errors = capsys.readouterr()
    assert "trained on 2 of these 4 speakers" in errors and "angry_auc" in output


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Neutral", "Bored", "'bored' is unknown"),
        ("Angry", "Sad", "need angry speech"),
        (",emodb_1", ",one,", "needs three speakers"),
        (",emodb_13", ",", "speaker is not named"),
    ],
)
def test_a_failed_training_keeps_the_old_model(refusal, manifest, tmp_path, old, new, cause):
    text = manifest.read_text().replace("subject", "subject,note").replace(old, new)
    manifest.write_text(text.replace(",emodb_0", new) if "three" in cause else text)
    model = shutil.copy(SHIPPED, tmp_path)
    assert cause in refusal("train", "voice", manifest, "--out", model)
    assert (tmp_path / SHIPPED.name).read_bytes() == SHIPPED.read_bytes()


def test_fine_tuning_gives_a_model_that_can_be_moved(run, manifest, tmp_path, utterances):
    transformers = pytest.importorskip("transformers")
    pytest.importorskip("onnxscript")
    sizes = {"d_model": 24, "encoder_ffn_dim": 32, "decoder_ffn_dim": 8, "encoder_layers": 3}
    transformers.WhisperModel(transformers.WhisperConfig(**sizes)).save_pretrained(tmp_path / "w")
    (tmp_path / "here").mkdir()
    model = tmp_path / "here" / "mine.json"
    run("train", "voice", manifest, "--out", model, "--fine-tune", tmp_path / "w", "--steps", 30)
    moved = model.parent.rename(tmp_path / "there")
    assert sorted(path.name for path in moved.iterdir()) == ["mine.json", "mine.onnx"]
    assert b"network.py" not in (moved / "mine.onnx").read_bytes()
    clip = utterances("emodb_03", "angry")[0]
    (line,) = run("predict", "voice", clip, "--model", moved / "mine.json")
    assert line["scores"]["angry"] + line["scores"]["neutral"] == pytest.approx(1, abs=1e-3)


def test_esds_folders_train_on_the_papers_split(run, save, utterances, tmp_path):
    clips = {e: read_samples(utterances("emodb_03", e.lower())[0]) for e in ("Angry", "Neutral")}
    for speaker in range(1, 12):  # the eleventh is the first English one
        for emotion, samples in clips.items():
            path = save(f"esd/{speaker:04}/{emotion}/train/{speaker}.wav", samples)
            if speaker in (5, 10, 11):
                path.write_text("training must not read this")
    (report,) = run("train", "voice", tmp_path / "esd", "--out", tmp_path / "esd.json")
    assert [part["speakers"] for part in report["split"].values()] == [6, 2, 2]
