"""The driver's own open eyes and resting mouth (the paper's EAR_base and MAR_base)."""

from collections.abc import Mapping
from math import inf, isnan

from rmdd_common.timing import RateLimit
from rmdd_face.measures import FaceMeasures
from rmdd_face.params import FaceParams

SHUT_LOGIT = 1.0
"""From here, the eye model's log-odds are shut eyes on a driver whose eyes it reads clearly."""

#: For each measure: its value for a driver not yet seen, and the least and most an alert one has.
_TYPICAL = {
    "eye_aspect_ratio": (0.29, 0.13, 0.6),
    "mouth_aspect_ratio": (0.05, 0.0, 0.3),
    "shut_logit": (-3.0, -20.0, SHUT_LOGIT),
}
# The usual log-odds are their upper quartile, which is high for narrow eyes and for noisy ones.
_QUARTILE, _ABOVE_USUAL = 0.75, 2.8
_MOST_LOGIT, _MOST_LOGIT_AT_FIRST, _ACQUAINTED_S = 3.2, 2.0, 3.0
_FIRST_S = 0.5
_SAMPLE_HZ = 10.0
_AGREEMENT = 0.85  # if today's EAR is below this share of the stored one, that is someone else's
_MAX_STEP = 0.005  # of the EAR, in one update
_MAX_DROOP = 0.9  # lids that sink over an hour must not take the baseline with them


class Baseline:
    """A median of the first open-eyed frames, then a guarded moving average."""

    def __init__(self, params: FaceParams, stored: Mapping[str, float]) -> None:
        self._params = params
        self._stored = {
            name: stored[name]
            for name, (_, low, high) in _TYPICAL.items()
            if low <= stored.get(name, inf) <= high and params.reaches("M2")
        }
        self.values = {name: typical for name, (typical, _, _) in _TYPICAL.items()} | self._stored
        self.updates = 0
        self._samples: dict[str, list[float]] = {name: [] for name in _TYPICAL}
        self._sampling = RateLimit(_SAMPLE_HZ)
        self._open_s, self._updated_s, self._least_ear = 0.0, -inf, 0.0

    @property
    def calibrated(self) -> bool:
        return self._open_s >= self._params.calibration_s

    @property
    def closed_ear(self) -> float:
        return min(max(self._params.closed_ratio * self.values["eye_aspect_ratio"], 0.05), 0.6)

    @property
    def closed_logit(self) -> float:
        most = _MOST_LOGIT if self._open_s > _ACQUAINTED_S else _MOST_LOGIT_AT_FIRST
        return min(max(self.values["shut_logit"] + _ABOVE_USUAL, SHUT_LOGIT), most)

    @property
    def yawn_mar(self) -> float:
        if not self._params.reaches("M2"):
            return 0.3
        personal = self._params.yawn_ratio * self.values["mouth_aspect_ratio"]
        return max(min(max(personal, 0.003), 0.3), self._params.yawn_floor)

    def learn(self, measures: FaceMeasures, elapsed_s: float, alert: bool) -> None:
        """Take in a frame of a driver who watches the road; `alert` is the monitor's verdict.

        Calibration trusts no verdict, as those rest on the baseline. It takes only eyes that are
        open by any driver's standard, so a sleeping driver teaches it nothing.
        """
        seen = {name: getattr(measures, name) for name in _TYPICAL}
        seen = {name: value for name, value in seen.items() if not isnan(value)}
        usual = all(_TYPICAL[name][1] <= value <= _TYPICAL[name][2] for name, value in seen.items())
        if not self._params.reaches("M2") or not usual or "eye_aspect_ratio" not in seen:
            return
        if not self.calibrated:
            self._open_s += elapsed_s
            if self._sampling.admits(measures.time_s):
                self._calibrate(seen)
        elif alert and self._params.reaches("M3"):
            self._update(measures.time_s, seen)

    def _calibrate(self, seen: Mapping[str, float]) -> None:
        for name, value in seen.items():
            self._samples[name].append(value)
        if self._open_s < _FIRST_S:
            return
        own = {
            name: sorted(values)[int(len(values) * (_QUARTILE if name == "shut_logit" else 0.5))]
            for name, values in self._samples.items()
            if values
        }
        own_ear, stored_ear = own["eye_aspect_ratio"], self._stored.get("eye_aspect_ratio", 0.0)
        # A driver who sets off tired is held to their better days.
        ear = stored_ear if _AGREEMENT * stored_ear < own_ear < stored_ear else own_ear
        self.values |= own | {"eye_aspect_ratio": ear}
        self._least_ear = _MAX_DROOP * ear

    def _update(self, time_s: float, seen: Mapping[str, float]) -> None:
        if time_s - self._updated_s < self._params.baseline_period_s - 1e-6:
            return
        self._updated_s = time_s
        self.updates += 1
        ear = self.values["eye_aspect_ratio"]
        for name, value in seen.items():
            step = value - self.values[name]
            if name == "shut_logit":  # these steps balance at the quartile
                step = 4 * (_QUARTILE - (step < 0))
            self.values[name] += self._params.baseline_alpha * step
        least, most = max(ear * (1 - _MAX_STEP), self._least_ear), ear * (1 + _MAX_STEP)
        self.values["eye_aspect_ratio"] = min(max(self.values["eye_aspect_ratio"], least), most)
