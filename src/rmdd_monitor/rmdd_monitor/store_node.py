"""Keeps trips and calibrations in the database, and serves the choice of driver."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rmdd_msgs.msg import Baseline
from rmdd_msgs.srv import MarkFalse, SetDriver

from rmdd_common import topics
from rmdd_common.convert import from_message, stamp_seconds, table_of
from rmdd_common.errors import InputError
from rmdd_common.health import ERROR
from rmdd_common.ros.messages import named_values
from rmdd_common.ros.node import RmddNode
from rmdd_common.ros.process import run_node
from rmdd_common.windows import Window
from rmdd_monitor.endpoints import MARK_FALSE, SET_DRIVER
from rmdd_monitor.params import StoreParams
from rmdd_monitor.trip_log import TripLog

_FLUSH_S = 1.0


class StoreNode(RmddNode[StoreParams]):
    """A database that fails is a diagnostic, never an exit, and is tried again each second."""

    params_type = StoreParams

    def setup(self) -> None:
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        graph = f"{boot} {self.context.get_domain_id()} {self.get_fully_qualified_name()}"
        self._log = TripLog(self.params, graph)
        self._announced: str | None = None
        self._baseline = self.publisher(topics.STORED_BASELINE)
        with self._reporting():
            if not self._log.may_resume(self.now_s()):
                self._announce()
        self.subscribe(topics.RISK, self._on_risk)
        self.subscribe(topics.LEARNED_BASELINE, self._on_learned)
        self.create_service(SetDriver, SET_DRIVER, self._set_driver)
        self.create_service(MarkFalse, MARK_FALSE, self._mark_false)
        self.every(_FLUSH_S, self._flush)

    def close(self) -> None:
        with self._reporting():
            self._log.close()

    def _on_risk(self, message: Any) -> None:
        first = not self._log.trip_id
        self._log.add(from_message(Window, message), stamp_seconds(message.header.stamp))
        self.health.count()
        if first:
            self._flush()

    def _on_learned(self, message: Any) -> None:
        if message.driver == self._log.driver:
            self._log.learn(table_of(message.values))

    def _set_driver(self, request: Any, response: Any) -> Any:
        try:
            self._log.choose_driver(request.name)
            self._announce()
            self._log.flush()
        except InputError as error:
            response.message = str(error)
        else:
            response.success = True
            response.message = "driver chosen" if self._log.driver else "trip unassigned"
        return response

    def _mark_false(self, request: Any, response: Any) -> Any:
        try:
            alert = self._log.mark_false(request.alert_id)
        except InputError as error:
            response.message = str(error)
        else:
            response.success, response.message = True, f"{alert.cause} alert marked false"
        return response

    def _flush(self) -> None:
        started_s = time.monotonic()
        with self._reporting():
            if self._log.trip_id:
                self._announce()
                self._log.flush()
        self.health.values["write_ms"] = f"{1e3 * (time.monotonic() - started_s):.1f}"

    def _announce(self) -> None:
        driver = self._log.driver
        if driver != self._announced:
            values = named_values(self._log.stored_baseline())
            self._baseline.publish(Baseline(header=self.header(), driver=driver, values=values))
            self._announced = driver

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.health.trouble("database", f"the trip is not being saved: {error}", ERROR)
        else:
            self.health.trouble("database", "")


def main() -> int:
    return run_node(StoreNode)
