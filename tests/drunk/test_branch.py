from dataclasses import replace
from math import exp, nan

import numpy as np
import pytest

from rmdd_common.errors import InputError
from rmdd_common.inputs import SensorRow
from rmdd_drunk.branch import READS_ZERO, STUCK, UNCALIBRATED, UNPLUGGED, WARMING, AlcoholBranch
from rmdd_drunk.calibration import calibrate
from rmdd_drunk.model import save_model
from rmdd_drunk.params import DrunkParams
from rmdd_drunk.simulation import simulate_cabin
from rmdd_io.sensor_table import read_cabin_table

SOBER = 170


class Drive:
    def __init__(self, rate_hz=1, **values):
        self.branch = AlcoholBranch(DrunkParams(**values))
        self.time_s, self._rate_hz = 0.0, rate_hz
        self._random = np.random.default_rng(0)

    def reads(self, level, seconds, noise=3, **others):
        """`level` is a reading, None for none, or a function of the seconds gone."""
        readings = []
        for step in range(round(seconds * self._rate_hz)):
            value = level(step / self._rate_hz) if callable(level) else level
            gas = {} if value is None else {"alcohol": value + noise * self._random.normal()}
            readings.append(self.branch.update(SensorRow(self.time_s, gas | others)))
            self.time_s += 1 / self._rate_hz
        return readings


@pytest.fixture
def drive(calibrated):
    """Under way with a warm sensor."""
    drive = Drive()
    assert drive.reads(SOBER, 10)[-1].available
    return drive


def alerts(readings):
    return [reading.time_s for reading in readings if reading.score >= 0.65]


def test_without_a_calibration_it_says_so_and_never_makes_its_own(caplog):
    readings = Drive().reads(SOBER, 900)
    assert {(r.available, r.reason) for r in readings} == {(False, UNCALIBRATED)}
    assert caplog.text.count("rmdd drunk calibrate") == 1


def test_a_named_model_must_exist(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        Drive(model=str(tmp_path / "none.json"))


@pytest.mark.parametrize("rate_hz", [0.5, 1, 10])
def test_alcohol_alerts_within_seconds_as_one_event(calibrated, rate_hz):
    drive = Drive(rate_hz)
    assert not alerts(drive.reads(SOBER, 20))
    readings = drive.reads(500, 60) + drive.reads(SOBER, 40)
    assert 22 <= alerts(readings)[0] <= 27
    assert len({event.start_s for reading in readings for event in reading.events}) == 1
    assert readings[-1].score == 0 and not readings[-1].events


def test_alcohol_that_stays_for_hours_is_not_absorbed(drive):
    assert len(alerts(drive.reads(300, 7200))) > 7190


def test_alcohol_that_creeps_in_is_not_absorbed(drive):
    assert drive.reads(lambda t: SOBER + t / 10, 2400)[-1].score == 1


def test_a_glitch_or_a_puff_does_not_alert(drive):
    for seconds in (1, 2):
        assert not alerts(drive.reads(1023, seconds) + drive.reads(SOBER, 30))


def test_an_anomaly_without_a_rise_gives_no_evidence(drive):
    last = drive.reads(SOBER, 60, cabin_temp_c=45, face_temp_max_c=39, pupil_ratio=0.8)[-1]
    assert last.statistic > last.limit and last.evidence == {"alcohol": 0}


@pytest.mark.parametrize("rate_hz", [0.5, 5])
@pytest.mark.parametrize(("peak", "lag_s"), [(850, 30), (600, 120), (300, 240), (2000, 90)])
def test_a_cold_sensor_is_unavailable_until_it_has_settled(calibrated, rate_hz, peak, lag_s):
    def warming(t):
        return min((SOBER + peak * exp(-t / lag_s)) * (1 - 0.8 * exp(-t / 5)), 1023)

    readings = Drive(rate_hz).reads(warming, 900)
    assert {r.reason for r in readings if r.time_s < 1.5 * lag_s} == {WARMING}
    assert readings[-1].available and not alerts(readings)


def test_a_driver_who_is_drunk_from_the_start_is_found(calibrated):
    assert alerts(Drive().reads(500, 60))[0] < 40
    assert alerts(Drive().reads(lambda t: 300 + 2 * t, 180))[0] < 130
    assert alerts(Drive(warm_up_s=0).reads(500, 10))[0] < 5


def test_an_unplugged_sensor_is_unavailable_and_warms_up_again(drive, caplog):
    assert drive.reads(0, 1, noise=0)[0].reason == READS_ZERO
    assert drive.reads(SOBER, 1)[0].available
    assert drive.reads(nan, 1)[0].reason == UNPLUGGED
    assert drive.reads(None, 60, cabin_temp_c=21)[-1].reason == UNPLUGGED
    readings = drive.reads(lambda t: SOBER + 600 * exp(-t / 40), 300)
    assert readings[30].reason == WARMING and readings[-1].available and not alerts(readings)
    assert [caplog.text.count(reason) for reason in (READS_ZERO, UNPLUGGED, WARMING)] == [0, 1, 1]


def test_a_stuck_sensor_is_unavailable_until_it_moves(drive):
    readings = drive.reads(SOBER, 130, noise=0)
    assert readings[100].available and readings[-1].reason == STUCK
    assert drive.reads(SOBER, 1)[0].available


def test_a_sensor_shorted_from_the_start_never_alerts(calibrated):
    readings = Drive().reads(1023, 900, noise=0)
    assert not alerts(readings) and readings[-1].reason == STUCK


def test_the_pupil_joins_the_row_while_it_is_fresh(drive):
    drive.branch.see_pupil(drive.time_s, 0.42)
    drive.branch.see_pupil(drive.time_s, nan)
    readings = drive.reads(SOBER, 5)
    assert readings[0].channels["pupil_ratio"] == 0.42
    assert "pupil_ratio" not in readings[-1].channels


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda gas, t: np.where(t < 60, gas, nan), "too short"),
        (lambda gas, t: gas * nan, "too short"),
        (lambda gas, t: gas + 200 * np.exp(-t / 100), "unsteady"),
        (lambda gas, t: gas * (1 + t / 700), "unsteady.*drifted"),
        (lambda gas, t: np.where(abs(t - 100) < 5, 900, gas), "unsteady.*rose"),
        (lambda gas, t: np.where(t % 10, gas, 0), "unsteady.*zero"),
        (lambda gas, t: gas * 0 + 170, "constant"),
    ],
)
def test_a_poor_recording_is_no_calibration(change, cause):
    table = simulate_cabin("sober", 300)
    table.values[:, 0] = change(table.values[:, 0], table.times_s)
    with pytest.raises(InputError, match=cause):
        calibrate(table, DrunkParams())


def test_a_calibration_does_not_depend_on_the_sensors_unit(model):
    table = simulate_cabin("sober", 300)
    volts = calibrate(replace(table, values=table.values * [5 / 1023, 1, 1, 1, 1]), DrunkParams())
    assert volts.limit == pytest.approx(model.limit)


def test_the_real_drive_alerts_at_its_burst_and_not_at_its_drift_or_dropout(shared):
    log = read_cabin_table(shared / "data/gas/mq3_drive_log.csv")
    save_model(calibrate(log.part(log.times_s < 300), DrunkParams()), DrunkParams().model_path())
    branch = AlcoholBranch(DrunkParams())
    readings = [branch.update(row) for row in log.rows()]
    rows = np.flatnonzero([reading.score > 0 for reading in readings])
    assert 1022 <= rows[0] <= 1025 and rows[-1] < 1105
    assert np.mean([reading.available for reading in readings]) > 0.99
