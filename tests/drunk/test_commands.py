import csv
import json
import wave
from dataclasses import replace

import numpy as np
import pytest

from rmdd_cli.main import main
from rmdd_drunk.model import save_model
from rmdd_drunk.params import DrunkParams
from rmdd_drunk.simulation import simulate_cabin


@pytest.fixture
def drunk(capsys):
    """Runs `rmdd drunk` in this process: its status, output and errors."""

    def run(*words):
        status = main(["drunk", *map(str, words)])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def sober(saved):
    return saved(simulate_cabin("sober", 300), "sober.csv")


@pytest.fixture
def study(saved):
    """Simulated, in the shape of the paper's data: 217 rows labelled 1, and 173 labelled 2."""
    table = simulate_cabin("alcohol", 648)
    table = table.part(table.times_s < 390)
    return saved(replace(table, labels=np.where(table.labels == "1", "2", "1")), "study.csv")


def test_fit_and_score_give_a_row_for_each_row(drunk, sober, study, tmp_path):
    assert drunk("fit", sober, "--out", tmp_path / "model.json")[0] == 0
    status, out, errors = drunk("score", tmp_path / "model.json", study)
    rows = list(csv.DictReader(out.splitlines()))
    assert (status, errors, list(rows[0])) == (0, "", ["row", "statistic", "limit", "alarm"])
    assert [int(row["row"]) for row in rows] == list(range(390))
    assert {row["alarm"] for row in rows[:217]} == {"0"}
    assert {row["alarm"] for row in rows[222:]} == {"1"}


def test_options_and_the_papers_profile_reach_the_model(drunk, sober, tmp_path):
    out = tmp_path / "model.json"
    drunk("fit", sober, "--out", out, "--profile", "paper", "--distance", "W1", "--nu", "0.5")
    model = json.loads(out.read_text())
    assert (model["order"], model["nu"], len(model["reference"][0])) == (1, 0.5, 10)
    assert np.linalg.matrix_rank(model["projection"]) == 5 - 3


def test_bad_input_is_one_line_and_overwrites_nothing(drunk, saved, sober, tmp_path):
    out = tmp_path / "model.json"
    drunk("fit", sober, "--out", out)
    before = out.read_bytes(), sober.read_bytes()
    for words, cause in [
        (("fit", saved("alcohol\n1\nx\n2\n", "few.csv"), "--out", out), "3 sober rows are too few"),
        (("fit", saved("alcohol\n" + "5\n" * 99, "flat.csv"), "--out", out), "constant"),
        (("fit", sober, "--out", sober), "is not an alcohol model"),
        (("fit", sober, "--out", out, "--nu", "2"), "nu"),
        (("score", sober, sober), "not an alcohol model"),
        (("score", out, saved("cabin_temp_c\n21\n", "no_gas.csv")), "no values of alcohol"),
        (("compare", saved("a,b\n1,2\n", "bare.csv")), "no column named label"),
        (("explain", sober), "0 drunk rows"),
        (("calibrate", "--sensors", sober, "--duration", "5"), "too short"),
    ]:
        status, output, errors = drunk(*words)
        assert (status, output, errors.count("\n")) == (2, "", 1)
        assert cause in errors
    assert (out.read_bytes(), sober.read_bytes()) == before


def test_calibrate_stores_a_baseline_and_a_refusal_keeps_it(drunk, sober, study):
    assert drunk("calibrate", "--sensors", sober)[0] == 0
    stored = DrunkParams().model_path().read_bytes()
    status, _, errors = drunk("calibrate", "--sensors", study)
    assert status == 2 and "unsteady" in errors
    assert DrunkParams().model_path().read_bytes() == stored
    assert (
        json.loads(drunk("calibrate", "--sensors", study, "--duration", 199, "--json")[1])["rows"]
        == 200
    )


def test_compare_gives_the_papers_table_and_held_out_ones(drunk, study):
    paper, paper_held_out, default = json.loads(drunk("compare", study, "--json")[1])["comparisons"]
    assert (paper["training_rows"], paper["sober_rows"], paper["drunk_rows"]) == (216, 217, 173)
    assert paper["in_sample"] and paper["components"] == {"pca": 3, "ica": 3}
    assert paper["settings"]["monitored"] == "residuals"
    for held_out in (paper_held_out, default):
        assert not held_out["in_sample"]
        assert held_out["training_rows"] + held_out["sober_rows"] == 217
        assert len(held_out["schemes"]) == 14
    assert default["schemes"]["ICA-KD-DEWMA"]["tpr"] > 0.95
    assert default["with_rise"]["fpr"] == 0


def test_compare_marks_figures_from_a_training_log_and_draws(drunk, sober, study, tmp_path):
    pytest.importorskip("matplotlib")
    assert "*" not in drunk("compare", study, "--sober", sober)[1]
    assert "FPR*" in drunk("compare", study, "--sober", study, "--out", tmp_path / "plots")[1]
    assert (tmp_path / "plots/in_sample_charts.png").read_bytes().startswith(b"\x89PNG")


def test_explain_ranks_alcohol_first_and_draws(drunk, study, tmp_path):
    for library in ("shap", "catboost", "xgboost"):
        pytest.importorskip(library)
    result = json.loads(drunk("explain", study, "--out", tmp_path / "plots", "--json")[1])
    assert [max(s, key=s.get) for s in result["importance"].values()] == ["alcohol"] * 4
    drawn = {path.stem for path in (tmp_path / "plots").iterdir()}
    assert drawn == {"violins", "radviz", "importance", "shap"}


def test_analyze_alerts_on_a_log_without_times_once_calibrated(rmdd, saved, model, tmp_path):
    with wave.open(str(tmp_path / "cabin.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(2 * 8000 * 20))
    log = saved("alcohol\n" + "169\n171\n" * 4 + "600\n604\n" * 20)
    words = ("analyze", tmp_path / "cabin.wav", "--sensors", log, "--without", "voice", "--json")

    before = rmdd(*words)
    assert "rmdd drunk calibrate" in before.stderr
    assert json.loads(before.stdout)["availability"]["alcohol"] == 0

    save_model(model, DrunkParams().model_path())
    result = json.loads(rmdd(*words).stdout)
    [alert], [event] = result["alerts"], result["events"]
    assert (alert["cause"], event["kind"]) == ("alcohol", "alcohol")
    assert 8 <= event["start_s"] < alert["time_s"] < 14
