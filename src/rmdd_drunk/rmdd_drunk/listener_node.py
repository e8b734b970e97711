"""Hears the rows that a running graph's alcohol branch sees, pupil ratio included."""

from collections.abc import Callable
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


def listen(duration_s: float, on_first_row: Callable[[], object]) -> list[SensorRow]:
    rows: list[SensorRow] = []
    finished = False

    class Listener(RmddNode[_ListenerParams]):
        params_type = _ListenerParams

        def setup(self) -> None:
            self._end_s = self.now_s() + _PATIENCE_S
            self.subscribe(topics.ALCOHOL, self._on_reading)
            self.every(0.25, self._on_tick)

        def _on_reading(self, message: Any) -> None:
            if not rows:
                self._end_s = self.now_s() + duration_s
                on_first_row()
            rows.append(SensorRow(message.time_s, table_of(message.channels)))

        def _on_tick(self) -> None:
            nonlocal finished
            self.finished = finished = self.now_s() > self._end_s

    run_node(Listener, _ListenerParams())
    if not finished:
        raise KeyboardInterrupt  # `run_node` took the signal
    if not rows:
        raise InputError("no running graph publishes rmdd/alcohol; start one, or give --sensors")
    return rows
