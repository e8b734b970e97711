"""Decides whether the eyes are shut, and times how long they stay so."""

from math import exp, isnan, nan

from rmdd_common.readings import Event
from rmdd_common.timing import Stretch, ramp
from rmdd_face.baseline import Baseline
from rmdd_face.measures import FaceMeasures

_GAP_S = 0.15
_UNREAD_GAP_S = 0.5
_EVENT_S = 0.6  # blinks are shorter
_SQUINT_S = 4.0  # the most that a yawn or a laugh is excused

# The eye model's log-odds must stand this far above the driver's usual, within these bounds.
_ABOVE_USUAL, _LEAST_LOGIT, _MOST_LOGIT = 3.5, 0.0, 2.0
_REOPEN_LOGIT = 1.0


class Closure:
    def __init__(self) -> None:
        self.closure = nan
        """From 0, open, to 1; the eyes count as shut from a half."""
        self.shut = False
        self._stretch = Stretch(_GAP_S)
        self._excused_s = 0.0

    def update(
        self, measures: FaceMeasures, elapsed_s: float, baseline: Baseline, grimacing: bool
    ) -> None:
        ear, time_s = measures.eye_aspect_ratio, measures.time_s
        begun = self._stretch.start_s is not None
        if isnan(ear):
            self.closure = nan
        elif isnan(measures.shut_logit):
            self.closure = ramp(ear, 1.4 * baseline.closed_ear, 0.6 * baseline.closed_ear)
        else:
            usual = baseline.values["shut_logit"]
            limit = min(max(usual + _ABOVE_USUAL, _LEAST_LOGIT), _MOST_LOGIT)
            self.closure = 1 / (1 + exp(limit - _REOPEN_LOGIT * begun - measures.shut_logit))
        self.shut = self.closure > 0.5
        if not isnan(ear) or time_s - self._stretch.end_s > _UNREAD_GAP_S:
            self._stretch.update(time_s, self.shut)
        if self._stretch.start_s is None or not begun:
            self._excused_s = 0.0
        elif grimacing:
            self._excused_s = min(self._excused_s + elapsed_s, _SQUINT_S)

    @property
    def closed_s(self) -> float:
        return max(self._stretch.duration_s - self._excused_s, 0.0)

    def events(self) -> tuple[Event, ...]:
        return self._stretch.events("eyes_closed", _EVENT_S)
