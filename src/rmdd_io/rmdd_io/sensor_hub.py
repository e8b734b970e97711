"""Reads several sources at once, and merges their values into rows."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from math import isfinite
from threading import Event, Lock, Thread

from rmdd_common.errors import InputError
from rmdd_common.inputs import SensorRow
from rmdd_io.sensor_channels import ALCOHOL
from rmdd_io.sensor_sources import Source, source_of

_MAX_AGE_S = 3.5  # hobby boards print every 2 s; fusion's patience is 5 s
_RETRY_S = 1.0
_SILENT_S = 6.0


class SensorHub:
    """Each source has a thread, so that a slow or lost one holds up no other, and is reopened."""

    def __init__(self, sources: Sequence[str]) -> None:
        if not sources:
            raise InputError("no sensor is named; give --sensors, or set sensors.sources")
        opened = {text: source_of(text) for text in sources}
        self._stop, self._lock = Event(), Lock()
        self._latest: dict[str, tuple[float, float]] = {}
        self._fresh = False
        self._row_s = time.monotonic()
        self._heard_s = dict.fromkeys(opened, self._row_s)
        self._faults = dict.fromkeys(opened, "")
        self._threads = [Thread(target=self._read, args=s, daemon=True) for s in opened.items()]
        for thread in self._threads:
            thread.start()

    def take(self) -> SensorRow | None:
        """A row for each new MQ-3 value, which is never repeated; without any, one now and then."""
        with self._lock:
            now_s = time.monotonic()
            if not self._fresh and now_s - self._row_s < _MAX_AGE_S:
                return None
            values = {name: v for name, (t, v) in self._latest.items() if now_s - t < _MAX_AGE_S}
            self._latest.pop(ALCOHOL, None)
            self._fresh, self._row_s = False, now_s
        return SensorRow(now_s, values)

    def rows(self, rate_hz: float, duration_s: float) -> Iterator[SensorRow]:
        end_s = time.monotonic() + duration_s
        while time.monotonic() < end_s:
            time.sleep(1 / rate_hz)
            if row := self.take():
                yield row

    def troubles(self) -> dict[str, str]:
        """What is wrong with each source; '' where nothing is."""
        troubles = {}
        for text, fault in self._faults.items():
            if not fault and time.monotonic() - self._heard_s[text] > _SILENT_S:
                fault = "gives no values; check its baud rate and what it prints"
            troubles[text] = fault and f"{text}: {fault}"
        return troubles

    def close(self) -> None:
        self._stop.set()
        for thread in self._threads:
            thread.join(_RETRY_S)

    def _read(self, text: str, source: Source) -> None:
        while not self._stop.is_set():
            try:
                for values in source(self._stop):
                    now_s = time.monotonic()
                    stamped = {name: (now_s, v) for name, v in values.items() if isfinite(v)}
                    with self._lock:
                        self._latest |= stamped
                        self._fresh |= ALCOHOL in stamped
                    self._heard_s[text], self._faults[text] = now_s, ""
            except (OSError, ValueError, RuntimeError, ArithmeticError) as error:
                cause = getattr(error, "strerror", None) or error
                self._faults[text] = f"cannot be read ({cause}); check its cable and permissions"
            self._stop.wait(_RETRY_S)


def probe(sources: Sequence[str]) -> tuple[dict[str, float], list[str]]:
    """Listen until the MQ-3 is heard, for a few seconds at most: the values, and the troubles."""
    values: dict[str, float] = {}
    with closing(SensorHub(sources)) as hub:
        for row in hub.rows(2.0, _SILENT_S + 0.5):
            values |= row.channels
            if ALCOHOL in values:
                break
        return values, [trouble for trouble in hub.troubles().values() if trouble]


def require_gas_sensor(sources: Sequence[str]) -> None:
    values, troubles = probe(sources)
    if ALCOHOL not in values:
        silent = f"{', '.join(sources)}: no value of the MQ-3 arrives; add its port or its ADC"
        raise InputError(troubles[0] if troubles else silent)
