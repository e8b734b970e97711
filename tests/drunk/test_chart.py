from dataclasses import replace

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.optimize import linear_sum_assignment
from scipy.signal import lfilter
from scipy.stats import gaussian_kde, wasserstein_distance

from rmdd_common.errors import InputError
from rmdd_drunk.chart import Chart, score_table
from rmdd_drunk.components import fit_components
from rmdd_drunk.dewma import Dewma
from rmdd_drunk.fitting import fit_model
from rmdd_drunk.kantorovich import POINTS, MovingDistance, reference_of
from rmdd_drunk.limits import held_out, kde_limit
from rmdd_drunk.model import load_model, save_model
from rmdd_drunk.params import DrunkParams
from rmdd_drunk.simulation import SCENES, simulate_cabin
from rmdd_drunk.sober import sober_rows
from rmdd_io.sensor_table import SensorTable, read_sensor_table


def fit(*tables, **values):
    params = DrunkParams(**values)
    return fit_model(sober_rows(tables, params.window), params)


def plant(rows, seed=0):
    """Four correlated channels, none of them alcohol."""
    sources = np.random.default_rng(seed).laplace(size=(rows, 4))
    return SensorTable("plant", tuple("abcd"), sources @ np.triu(np.ones((4, 4))))


@given(st.integers(0, 999), st.integers(1, 12))
def test_the_distance_is_scipys(seed, window):
    random = np.random.default_rng(seed)
    sober, fresh = random.gamma(2, size=(window * POINTS, 2)), random.normal(size=(30, 2))
    costs = MovingDistance(reference_of(sober, window), 1).update(fresh)[-1]
    expected = [wasserstein_distance(fresh[-window:, i], sober[:, i]) for i in range(2)]
    assert costs == pytest.approx(expected)


@given(st.integers(0, 999), st.integers(1, 6))
def test_w2_is_the_cheapest_assignment(seed, window):
    random = np.random.default_rng(seed)
    sober, fresh = random.gamma(2, size=(window * POINTS, 1)), random.normal(size=(window, 1))
    prices = (fresh.repeat(POINTS) - sober) ** 2
    [cost] = MovingDistance(reference_of(sober, window), 2).update(fresh)[-1]
    assert cost == pytest.approx(prices[linear_sum_assignment(prices)].mean())


def test_dewma_follows_the_papers_recursion():
    # s = 1, 1.75 and w = 0.25, 0.625
    assert Dewma(0.25, 0.0).update(np.array([4.0, 4.0])).tolist() == [0.25, 0.625]


def test_the_limit_leaves_alpha_of_scipys_density_above_it():
    values = np.random.default_rng(0).gamma(3, size=500)
    tail = gaussian_kde(values, "silverman").integrate_box_1d(kde_limit(values, 0.01), np.inf)
    assert tail == pytest.approx(0.01, abs=1e-4)


def test_no_row_is_held_out_of_a_model_that_saw_it():
    rows = np.arange(500.0)[:, None]
    seen = held_out([rows[:130], rows[130:]], lambda runs: lambda x: np.isin(x, np.vstack(runs)))
    assert seen.shape == (500, 1) and not seen.any()


@pytest.mark.parametrize("method", ["amuse", "fastica"])
def test_ica_recovers_mixed_sources(method):
    time = np.arange(2000)
    noise = np.random.default_rng(0).laplace(size=2000)
    sources = np.column_stack([np.sin(time / 30), time % 7, noise])
    mixed = sources @ [[1, 2, 0.5], [0.5, -1, 1], [1, 1, 1]]
    parts = fit_components([mixed], method, DrunkParams())
    found = parts.standardise(mixed) @ parts.unmixing
    assert abs(np.corrcoef(sources.T, found.T)[:3, 3:]).max(axis=1).min() > 0.99


def test_components_are_chosen_by_cumulative_variance():
    random = np.random.default_rng(0)
    rows = random.normal(size=(500, 2)).repeat(3, axis=1) + 0.05 * random.normal(size=(500, 6))
    assert fit_components([rows], "pca", DrunkParams()).dominant == 2
    assert fit_components([rows], "pca", DrunkParams(components=3)).dominant == 3


@given(st.integers(0, 99), st.lists(st.integers(1, 59), unique=True))
def test_streaming_and_batch_give_the_same_numbers(model, seed, cuts):
    table = simulate_cabin("alcohol", 60, trip=seed)
    table.values[np.random.default_rng(seed).random(table.values.shape) < 0.1] = np.nan
    statistics, alarms = score_table(model, table)
    chart, rows = Chart(model), table.columns(model.channels)
    pieces = [chart.update(table.times_s[i], rows[i]) for i in np.split(range(60), sorted(cuts))]
    assert np.concatenate([piece[0] for piece in pieces]) == pytest.approx(statistics, rel=1e-9)
    assert (np.concatenate([piece[1] for piece in pieces]) == alarms).all()


@given(arrays(float, (12, 5), elements=st.floats(allow_infinity=False) | st.just(np.nan)))
def test_any_values_give_a_finite_statistic(model, rows):
    assert np.isfinite(Chart(model).update(np.arange(12.0), rows)[0]).all()


@given(
    arrays(float, st.tuples(st.integers(30, 70), st.integers(1, 3)), elements=st.floats(width=16))
)
def test_any_table_is_fitted_or_refused(rows):
    table = SensorTable("odd", ("alcohol", "b", "c")[-rows.shape[1] :], rows)
    try:
        fitted = fit(replace(table, values=np.where(np.isinf(rows), np.nan, rows)))
    except InputError as error:
        assert str(error).startswith("odd: ")
    else:
        assert np.isfinite(fitted.limit)


@pytest.mark.parametrize("channels", [5, 2, 1])
@pytest.mark.parametrize("scene", SCENES)
def test_only_alcohol_alarms_in_simulated_cabins(scene, channels):
    shares = []
    for cabin in range(4):
        sober = simulate_cabin("sober", 300, cabin, trip=1)
        fitted = fit(SensorTable("some", sober.channels[:channels], sober.values[:, :channels]))
        shares.append(score_table(fitted, simulate_cabin(scene, 900, cabin))[1][301:].mean())
    assert np.mean(shares) >= 0.98 if scene == "alcohol" else np.mean(shares) <= 0.02


def test_a_cabin_that_warmed_up_during_calibration_still_shows_alcohol():
    sober = simulate_cabin("sober", 300)
    sober.values[-40:, 1:4] += np.linspace(0, 15, 40)[:, None]
    drunk = simulate_cabin("sober", 300, trip=1)
    drunk.values[:, 0] *= 2
    assert score_table(fit(sober), drunk)[1].mean() >= 0.98


def test_a_lost_channel_is_no_anomaly():
    fresh = plant(2000, seed=1)
    fresh.values[:, 1:3] = np.nan
    assert score_table(fit(plant(1000)), fresh)[1].mean() <= 0.03


def test_a_held_out_limit_holds_on_fresh_rows_where_the_papers_does_not():
    shares = []
    for seed in range(10):
        rows = lfilter([1], [1, -0.9], np.random.default_rng(seed).normal(size=(1400, 5)), axis=0)
        sober, fresh = (SensorTable("slow", tuple("abcde"), r) for r in np.split(rows[100:], [216]))
        models = fit(sober), fit(sober, limit="in_sample")
        shares.append([score_table(fitted, fresh)[1].mean() for fitted in models])
    held, in_sample = np.mean(shares, axis=0)
    assert held < 0.03 < in_sample


def test_useless_columns_are_left_out_with_a_note(caplog):
    rows = plant(200).values
    extra = np.column_stack([rows, np.full(200, 7.1), np.full(200, np.nan), 2 * rows[:, 0]])
    fitted = fit(SensorTable("log", (*"abcd", "flat", "empty", "twin"), extra))
    assert fitted.channels == (*"abcd", "twin")
    assert "flat is constant" in caplog.text and "empty is mostly empty" in caplog.text


def test_drunk_rows_never_enter_the_baseline():
    table = simulate_cabin("alcohol", 600)
    assert fit(table).rows == 201
    burst = replace(table.part(table.times_s < 230), labels=None)
    assert fit(burst).air.level == pytest.approx(fit(table).air.level, rel=0.02)


def test_a_model_survives_its_file_and_a_bad_one_is_refused(model, tmp_path):
    path = tmp_path / "model.json"
    save_model(model, path)
    assert load_model(path) == model
    stored = msgspec.json.decode(path.read_bytes())
    for change, cause in [
        ({"version": 2}, "upgrade RMDD"),
        ({"mean": [1.0]}, "damaged"),
        ({"kind": "other"}, "not an alcohol model"),
    ]:
        path.write_bytes(msgspec.json.encode(stored | change))
        with pytest.raises(InputError, match=cause):
            load_model(path)


def test_tennessee_eastman_faults_are_found_whatever_the_order_of_the_normal_runs(shared):
    normal = [read_sensor_table(path) for path in sorted(shared.glob("data/tep/normal_*.csv"))]
    fitted = fit(*normal)
    assert fitted == fit(*reversed(normal))
    faults = map(read_sensor_table, shared.glob("data/tep/fault_*.csv"))
    alarms = np.array([score_table(fitted, table)[1] for table in faults])
    assert alarms[:, 160:].mean() >= 0.70
    assert alarms[:, :160].mean() <= 0.02
