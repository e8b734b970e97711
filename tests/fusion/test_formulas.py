from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rmdd_common.errors import InputError
from rmdd_common.metrics import reliability
from rmdd_fusion import formulas
from rmdd_fusion.params import FusionParams

share = st.floats(0, 1)


def test_the_papers_reliabilities():
    assert reliability(0.597) == pytest.approx(0.194)
    assert reliability(0.4) == 0


def test_a_window_worked_by_hand():
    behavior = formulas.boosted(0.5, 0.8, 0.6, 0.3, 0.5)
    assert behavior == pytest.approx(0.62)
    assert formulas.noisy_or(behavior, 0.9 * 0.5, 0.4 * 0.25) == pytest.approx(0.8119)


@given(share, share, share, st.floats(0.01, 1), st.floats(0, 0.5))
def test_an_object_never_lowers_risk_or_creates_it(e_b, e_o, rho, tau_b, lambda_max):
    boosted = formulas.boosted(e_b, e_o, rho, tau_b, lambda_max)
    assert e_b <= boosted <= 1
    if e_b < tau_b:
        assert boosted == e_b


@given(st.lists(share, min_size=1, max_size=4))
def test_a_missing_branch_does_not_renormalise_the_others(terms):
    assert formulas.noisy_or(*terms, 0) == formulas.noisy_or(*terms)
    assert max(terms) - 1e-12 <= formulas.noisy_or(*terms) <= 1


def test_two_of_the_last_three_windows_confirm_for_numbers_and_arrays_alike():
    runs = np.array(list(product([False, True], repeat=5)))
    together = np.zeros(len(runs), int)
    for column in runs.T:
        together = formulas.remember(together, column, True)
    for run, verdict in zip(runs.tolist(), formulas.confirmed(together), strict=True):
        history = 0
        for crossed in run:
            history = formulas.remember(history, crossed, True)
        assert formulas.confirmed(history) == verdict == (sum(run[-3:]) >= 2)


@pytest.mark.parametrize(
    "values",
    [
        {"voice_weight": 0.65},
        {"face_weight": 0.6},
        {"face_weight": 1.1},
        {"alcohol_weight": 0.5},
        {"max_boost": 0.6},
        {"alert_threshold": float("nan")},
    ],
)
def test_weights_outside_the_papers_constraints_are_refused(values):
    with pytest.raises(InputError, match=next(iter(values))):
        FusionParams.check(values, "car.yaml")
