"""The running chart. Rows give the same numbers one at a time as all at once."""

import logging
from math import nan

import numpy as np
from numpy.typing import NDArray

from rmdd_common.errors import InputError
from rmdd_drunk.dewma import Dewma
from rmdd_drunk.gaps import GapFiller
from rmdd_drunk.kantorovich import Array, MovingDistance
from rmdd_drunk.model import Model
from rmdd_drunk.rise import RiseGate, dropout_level
from rmdd_io.sensor_channels import ALCOHOL
from rmdd_io.sensor_table import SensorTable

_MAX_DEVIATIONS = 1e6  # a wild value must not overflow the averages
_BLOCK_ROWS = 1 << 14

_log = logging.getLogger(__name__)


class Chart:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._mean, self._scale = np.array(model.mean), np.array(model.scale)
        self._projection, self._weights = np.array(model.projection), np.array(model.weights)
        self._filler = GapFiller(np.array(model.mixing))
        self._distance = MovingDistance(np.array(model.reference), model.order)
        self._dewma = Dewma(model.nu, model.centre)
        self._gate = model.air and RiseGate(model.air)
        if model.air:
            self._alcohol = model.channels.index(ALCOHOL)
            self._dropout = dropout_level(model.air.level, model.air.spread)

    def update(self, times_s: Array, rows: Array) -> tuple[Array, NDArray[np.bool_]]:
        """The statistic and the alarm for the next rows × channels, which may hold NaN."""
        standard = ((rows - self._mean) / self._scale).clip(-_MAX_DEVIATIONS, _MAX_DEVIATIONS)
        risen = [True]
        if self._gate:
            alcohol = rows[:, self._alcohol].copy()
            lost = alcohol < self._dropout
            alcohol[lost] = standard[lost, self._alcohol] = nan
            risen = list(map(self._gate.update, times_s.tolist(), alcohol.tolist()))
        self._filler.fill(standard)
        costs = self._distance.update(standard @ self._projection)
        statistic = self._dewma.update((costs @ self._weights) ** (1 / self._model.order))
        return statistic, (statistic > self._model.limit) & risen


def rows_for(channels: tuple[str, ...], table: SensorTable) -> Array:
    """A log's values of a model's channels. A cabin's log needs only the MQ-3."""
    missing = [name for name in channels if name not in table.channels]
    if needed := [name for name in missing if name == ALCOHOL or ALCOHOL not in channels]:
        raise InputError(
            f"{table.source}: no values of {needed[0]}, which the model needs; add that column"
        )
    if missing:
        _log.warning("%s: scored without %s", table.source, ", ".join(missing))
    return table.columns(channels)


def score_table(model: Model, table: SensorTable) -> tuple[Array, NDArray[np.bool_]]:
    """A whole log's statistics and alarms."""
    chart, times_s, rows = Chart(model), table.times_s, rows_for(model.channels, table)
    blocks = (slice(i, i + _BLOCK_ROWS) for i in range(0, len(rows), _BLOCK_ROWS))
    statistics, alarms = zip(*(chart.update(times_s[b], rows[b]) for b in blocks), strict=True)
    return np.concatenate(statistics), np.concatenate(alarms)
