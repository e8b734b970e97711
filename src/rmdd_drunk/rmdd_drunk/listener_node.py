"""Hears the rows that a running graph's alcohol branch sees, pupil ratio included."""

from functools import partial
from typing import Any

from rmdd_common import topics
from rmdd_common.convert import table_of
from rmdd_common.errors import InputError
from rmdd_common.inputs import SensorRow
from rmdd_common.params import Params
from rmdd_common.ros.node import RmddNode
from rmdd_common.ros.process import run_node

_PATIENCE_S = 10.0


class _ListenerParams(Params, frozen=True):
    section = "drunk_calibration"


class _Listener(RmddNode[_ListenerParams]):
    params_type = _ListenerParams

    def __init__(self, rows: list[SensorRow], duration_s: float, *arguments: Any) -> None:
        self._rows, self._duration_s = rows, duration_s
        super().__init__(*arguments)

    def setup(self) -> None:
        self._start_s = self.now_s()
        self.subscribe(topics.ALCOHOL, self._on_reading)
        self.every(0.25, self._on_tick)

    def _on_reading(self, message: Any) -> None:
        self._rows.append(SensorRow(message.time_s, table_of(message.channels)))

    def _on_tick(self) -> None:
        waited_s = self.now_s() - self._start_s
        self.finished = waited_s > (self._duration_s if self._rows else _PATIENCE_S)


def listen(duration_s: float) -> list[SensorRow]:
    rows: list[SensorRow] = []
    run_node(partial(_Listener, rows, duration_s), _ListenerParams())  # type: ignore[arg-type]
    if not rows:
        raise InputError("no running graph publishes rmdd/alcohol; start one, or give --sensors")
    return rows
