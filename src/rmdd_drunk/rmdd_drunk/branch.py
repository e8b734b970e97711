"""The alcohol branch: sensor rows in, evidence out."""

import logging
from collections import deque
from math import inf, isfinite, nan
from statistics import median

import numpy as np

from rmdd_common.errors import InputError
from rmdd_common.inputs import SensorRow
from rmdd_common.readings import AlcoholReading, score_of
from rmdd_common.timing import Stretch, ramp
from rmdd_drunk.chart import Chart
from rmdd_drunk.model import Model, SoberAir, load_model
from rmdd_drunk.params import DrunkParams
from rmdd_drunk.rise import dropout_level
from rmdd_drunk.warm_up import WarmUp
from rmdd_io.sensor_channels import ALCOHOL, PUPIL_RATIO

UNCALIBRATED = "not calibrated; run `rmdd drunk calibrate` in sober air"
UNPLUGGED = "the MQ-3 gives no value; check its cable"
READS_ZERO = "the MQ-3 reads almost zero; check its cable, or calibrate again if it was changed"
STUCK = "the MQ-3 is stuck on one value, or saturated"
WARMING = "the MQ-3 is warming up"

_PUPIL_S = 2.0
_EVIDENCE_S = (0.5, 3.0)
_LAPSE_S = 10.0  # one breath to the next, and a window opened for a moment
_COOLS_S = 20.0
_OUTAGE_S = 6.0  # the user is told, once, of one that lasts this long

_log = logging.getLogger(__name__)


class AlcoholBranch:
    """It never calibrates itself: the air at the start of a trip may not be sober."""

    def __init__(self, params: DrunkParams) -> None:
        self._pupils: deque[tuple[float, float]] = deque(maxlen=64)
        self._judge: _Judge | None = None
        self._outage = Stretch(0.0)
        self._told: set[str] = set()
        path = params.model_path()
        if params.model or path.exists():
            model = load_model(path)
            if model.air is None:
                raise InputError(f"{path}: was fitted without an {ALCOHOL} column; fit it with one")
            self._judge = _Judge(model, model.air, params)

    def see_pupil(self, time_s: float, ratio: float) -> None:
        if isfinite(ratio):
            self._pupils.append((time_s, ratio))

    def update(self, row: SensorRow) -> AlcoholReading:
        channels = {name: value for name, value in row.channels.items() if isfinite(value)}
        pupils = [ratio for time_s, ratio in self._pupils if abs(row.time_s - time_s) <= _PUPIL_S]
        if pupils:
            channels.setdefault(PUPIL_RATIO, median(pupils))
        if self._judge:
            reading = self._judge.update(row.time_s, channels)
        else:
            reading = _unavailable(row.time_s, UNCALIBRATED, channels)
        self._outage.update(row.time_s, not reading.available)
        lasting = self._outage.duration_s >= _OUTAGE_S or not self._judge
        if lasting and not reading.available and reading.reason not in self._told:
            self._told.add(reading.reason)
            _log.warning("alcohol is not monitored: %s", reading.reason)
        return reading


class _Judge:
    """Checks the sensor, runs the chart, and times its alarm."""

    def __init__(self, model: Model, air: SoberAir, params: DrunkParams) -> None:
        self._model, self._air, self._params = model, air, params
        self._dropout = dropout_level(air.level, air.spread)
        self._chart = Chart(model)
        self._warm_up = WarmUp(air, params.warm_up_s)
        self._alarm = Stretch(_LAPSE_S)
        self._value = nan
        self._changed_s = self._heard_s = -inf
        self._period_s = 0.0

    def update(self, time_s: float, channels: dict[str, float]) -> AlcoholReading:
        if reason := self._fault(time_s, channels.get(ALCOHOL)):
            self._alarm.update(time_s, False)
            return _unavailable(time_s, reason, channels)
        row = [channels.get(name, nan) for name in self._model.channels]
        [statistic], [alarm] = self._chart.update(np.array([time_s]), np.array([row]))
        self._alarm.update(time_s, alarm)
        evidence = {ALCOHOL: ramp(self._alarm.duration_s, *_EVIDENCE_S)}
        return AlcoholReading(
            time_s=time_s,
            score=score_of(evidence),
            evidence=evidence,
            events=self._alarm.events(ALCOHOL, _EVIDENCE_S[1]),
            statistic=float(statistic),
            limit=self._model.limit,
            channels=channels,
        )

    def _fault(self, time_s: float, value: float | None) -> str:
        if value is None or value < self._dropout:
            return UNPLUGGED if value is None else READS_ZERO
        silence_s, self._heard_s = time_s - self._heard_s, time_s
        if silence_s > max(_COOLS_S, 3 * self._period_s):  # it may have been without power
            self._warm_up = WarmUp(self._air, self._params.warm_up_s)
            self._alarm.reset()
        self._period_s = silence_s
        if value != self._value:
            self._value, self._changed_s = value, time_s
        if time_s - self._changed_s >= self._params.stuck_s:
            return STUCK
        return "" if self._warm_up.update(time_s, value) else WARMING


def _unavailable(time_s: float, reason: str, channels: dict[str, float]) -> AlcoholReading:
    return AlcoholReading(time_s=time_s, available=False, reason=reason, channels=channels)
