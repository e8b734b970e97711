from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn import metrics

from rmdd_common.causes import NOTICE
from rmdd_common.readings import Reading
from rmdd_eval.fusion import search
from rmdd_eval.fusion.evidence import Evidence
from rmdd_eval.fusion.figures import figures, interval, resampled
from rmdd_eval.fusion.folds import hold_out
from rmdd_eval.fusion.methods import GRID, METHODS, RHO
from rmdd_eval.fusion.study import Clip
from rmdd_fusion.params import FusionParams
from rmdd_fusion.replay import fuse

DEFAULTS = FusionParams()
MEMORIES_S = search.options("object_memory_s", DEFAULTS)


def windows(readings, params=DEFAULTS):
    return list(fuse(readings, params, lambda: 6.0))


def warns(readings, params):
    return any(a.level != NOTICE for window in windows(readings, params) for a in window.alerts)


def evidence_of(recordings, params=DEFAULTS):
    return Evidence.of((windows(readings, params) for readings in recordings), MEMORIES_S)


def clip(subject, b=0, f=0, v=0):
    return Clip("", Path(), subject, bool(b), bool(f), bool(v), bool(b or f or v))


def steady(branch, cause, value, support=0.0):
    evidence, seen = {cause: value}, {"phone": support}
    return [
        Reading(branch=branch, time_s=step / 4, score=value, evidence=evidence, support=seen)
        for step in range(25)
    ]


@pytest.fixture(scope="module")
def study(random_readings):
    rng = np.random.default_rng(1)
    conditions = [*product((0, 1), repeat=3), *[(0, 0, 0)] * 4]
    clips = [clip(name, *condition) for name in "ABC" for condition in conditions]
    recordings = [random_readings(rng, b=c.b, f=c.f, v=c.v) for c in clips]
    return clips, recordings, evidence_of(recordings)


@given(
    st.integers(0, 10**6),
    st.fixed_dictionaries(
        {name: st.sampled_from(values) for name, values in GRID.items()}
        | {
            RHO: st.floats(0, 1),
            "rule": st.sampled_from(["hrg_bfv", "legacy"]),
            "by_cause": st.booleans(),
            "window_s": st.sampled_from([0.25, 1.0]),
        }
    ),
    st.sets(st.sampled_from(["face", "behavior", "voice", "alcohol"]), min_size=1),
)
def test_the_arrays_give_the_live_risk_and_decisions(random_readings, seed, values, branches):
    assume(values["voice_weight"] < values["alert_threshold"] <= values["face_weight"])
    params, rng = FusionParams(**values), np.random.default_rng(seed)
    recordings = [random_readings(rng, b=n % 2, f=n // 2, v=n == 1) for n in range(4)]
    evidence = evidence_of(recordings, params).only(branches)
    heard = [[r for r in readings if r.branch in branches] for readings in recordings]

    live_risk = [window.risk for readings in heard for window in windows(readings, params)]
    assert evidence.risk(params.values())[0, 1:].tolist() == live_risk
    alerted = evidence.levels(params.values())[0] >= params.alert_threshold
    assert alerted.tolist() == [warns(readings, params) for readings in heard]


def test_a_window_with_nothing_available_clears_the_history():
    high, _, again = steady("face", "microsleep", 1.0)[:3]
    low, blind = replace(high, time_s=0.25, score=0, evidence={}), {"available": False}
    end = replace(low, time_s=0.75)
    recordings = [[high, low, again, end], [high, replace(low, **blind), again, end]]
    assert evidence_of(recordings).levels(DEFAULTS.values()).tolist() == [[1.0, 0.0]]
    assert [warns(readings, DEFAULTS) for readings in recordings] == [True, False]


@pytest.mark.parametrize("key", METHODS)
def test_held_out_decisions_are_the_live_graphs_with_that_folds_parameters(study, key):
    clips, recordings, evidence = study
    held = hold_out(METHODS[key], clips, evidence, DEFAULTS)
    live = [
        warns(readings, FusionParams(**held.folds[c.subject].values))
        for c, readings in zip(clips, recordings, strict=True)
    ]
    assert held.alerted.tolist() == live
    assert 0 < sum(live) < len(live)


@pytest.mark.parametrize("key", ["hard_gate", "fixed_boost", "hrg_bfv"])
def test_ruling_out_windows_changes_no_choice(study, key, monkeypatch):
    clips, _, evidence = study
    quick = hold_out(METHODS[key], clips, evidence, DEFAULTS)
    monkeypatch.setattr(search, "_deciding", lambda evidence, *_: evidence)
    whole = hold_out(METHODS[key], clips, evidence, DEFAULTS)
    assert [c.values for c in quick.folds.values()] == [c.values for c in whole.folds.values()]


@pytest.mark.parametrize("relabel", [lambda _: False, lambda _: True, lambda flag: not flag])
def test_a_participants_labels_cannot_change_their_own_fold(study, relabel):
    clips, _, evidence = study
    relabelled = [
        replace(c, b=relabel(c.b), dangerous=relabel(c.dangerous)) if c.subject == "A" else c
        for c in clips
    ]
    for method in METHODS.values():
        before, after = (hold_out(method, c, evidence, DEFAULTS) for c in (clips, relabelled))
        assert before.folds["A"].values == after.folds["A"].values
        if method.estimates_rho:  # and the labels do matter where they may be seen
            assert before.folds["B"] != after.folds["B"]


def test_stress_and_supplementary_clips_change_no_fold(study):
    clips, _, evidence = study
    folds = []
    for flipped in (False, True):
        aside = [
            replace(c, role=("stress", "supplementary")[n % 2], dangerous=flipped, b=flipped)
            if c.subject == "C"
            else c
            for n, c in enumerate(clips)
        ]
        held = hold_out(METHODS["hrg_bfv"], aside, evidence, DEFAULTS)
        folds.append((held.folds, held.final))
    assert folds[0] == folds[1] and set(folds[0][0]) == {"A", "B"}


def chosen(clips, recordings):
    found = search.Search(METHODS["hrg_bfv"], evidence_of(recordings), DEFAULTS)
    return found.choose(dict(enumerate(clips)))


def test_ties_go_to_the_defaults():
    choice = chosen([clip("A", b=1), clip("A")], [steady("behavior", "phone", 1.0, 0.9), []])
    assert choice.values == DEFAULTS.values() | {RHO: 1.0}
    assert choice.object_balanced_accuracy == 1.0


def test_the_search_moves_no_further_than_it_must():
    recordings = [steady("face", "microsleep", value) for value in (0.6, 0.1)]
    choice = chosen([clip("A", f=1), clip("A")], recordings)
    assert choice.values == DEFAULTS.values() | {"alert_threshold": 0.55, RHO: 0.0}


def test_voice_never_gets_to_alert_alone():
    angry = [Reading(branch="voice", time_s=step / 2, score=1.0) for step in range(12)]
    choice = chosen([clip("A", v=1), clip("A")], [angry, []])
    assert not warns(angry, FusionParams(**choice.values))


def test_one_class_leaves_the_defaults():
    choice = chosen([clip("A", f=1)], [steady("face", "microsleep", 0.5)])
    assert choice.values == DEFAULTS.values() | {RHO: 0.0}


def test_object_reliability_weighs_participants_equally():
    # The first has 900 staged windows, all supported; the second 100, none, and no other clips.
    accuracy = search.object_balanced_accuracy(
        np.array([[900, 20, 0]]),
        np.array([900, 100, 100]),
        np.array([True, False, True]),
        np.array([0, 0, 1]),
    )
    assert accuracy == pytest.approx([(0.5 + 0.8) / 2])


@given(st.lists(st.tuples(st.booleans(), st.sampled_from([0, 0.2, 0.7, 0.9, 1.0])), min_size=2))
def test_figures_agree_with_scikit_learn(rows):
    truth, scores = map(np.array, zip(*rows, strict=True))
    assume(truth.any() and not truth.all())
    found = figures(truth, scores >= 0.65, scores)
    for name, expected in {
        "balanced_accuracy": metrics.balanced_accuracy_score(truth, scores >= 0.65),
        "macro_f1": metrics.f1_score(truth, scores >= 0.65, average="macro"),
        "roc_auc": metrics.roc_auc_score(truth, scores),
        "average_precision": metrics.average_precision_score(truth, scores),
    }.items():
        assert found[name] == pytest.approx(expected)


def test_the_bootstrap_draws_participants_not_clips():
    truth, subjects = np.arange(400) % 2 == 0, ["A"] * 200 + ["B"] * 200
    alerted = truth ^ (np.arange(400) >= 200)  # always right on A, always wrong on B
    draws = resampled(truth, alerted, alerted * 1.0, subjects)
    assert interval(draws["balanced_accuracy"]) == [0.0, 1.0]
