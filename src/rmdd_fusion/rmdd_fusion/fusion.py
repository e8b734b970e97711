"""Turns the readings of one window into risk and alerts."""

from collections.abc import Sequence
from math import nan

from rmdd_common.causes import COMBINED, DEGRADED, EVIDENCE_LEVELS, LEVEL_OF, NOTICE
from rmdd_common.readings import Reading
from rmdd_common.windows import Window
from rmdd_fusion import formulas
from rmdd_fusion.alerts import StandingAlerts
from rmdd_fusion.blindness import Blindness
from rmdd_fusion.muting import muted_causes
from rmdd_fusion.params import FusionParams
from rmdd_fusion.risk import Risk, RiskModel


class Fusion:
    """Depends on nothing but what each Window records, so a bag replays exactly."""

    def __init__(self, params: FusionParams) -> None:
        self._params = params
        self._model = RiskModel(params)
        self._blindness = Blindness(params)
        self._alerts = StandingAlerts(params.release_s)
        self._history = dict.fromkeys((*EVIDENCE_LEVELS, COMBINED), 0)
        self._last: Window | None = None

    def window(self, time_s: float, readings: Sequence[Reading], speed_mps: float = nan) -> Window:
        muted = muted_causes(speed_mps, readings, self._params)
        risk = self._model.assess(time_s, readings, muted)
        available = any(reading.available for reading in readings)
        self._confirm(time_s, risk, available)
        elapsed_s = time_s - self._last.time_s if self._last else 0.0
        for device, reason in self._blindness.update(elapsed_s, readings).items():
            if DEGRADED not in muted:
                self._alerts.start(time_s, DEGRADED, device, reason)
        self._alerts.release(time_s)
        self._last = Window(
            time_s=time_s,
            index=self._last.index + 1 if self._last else 0,
            speed_mps=speed_mps,
            readings=tuple(readings),
            available=available,
            risk=risk.overall,
            threshold=self._params.alert_threshold,
            causes=risk.causes,
            contributions=risk.contributions,
            alerts=tuple(self._alerts),
        )
        return self._last

    def _confirm(self, time_s: float, risk: Risk, available: bool) -> None:
        risks = (risk.causes if self._params.by_cause else {}) | {COMBINED: risk.overall}
        for cause, history in self._history.items():  # the overall risk comes last
            crossed = risks.get(cause, 0.0) >= self._params.alert_threshold
            self._history[cause] = formulas.remember(history, crossed, available)
            if not crossed:
                continue
            self._alerts.sustain(time_s, cause)
            if formulas.confirmed(self._history[cause]) and not self._explained(cause):
                self._alerts.start(time_s, cause)

    def _explained(self, cause: str) -> bool:
        """The overall risk alerts only where no single cause has."""
        return cause == COMBINED and any(LEVEL_OF[alert.cause] != NOTICE for alert in self._alerts)
