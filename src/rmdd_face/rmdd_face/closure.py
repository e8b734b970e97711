"""Decides whether the eyes are shut, and times how long they stay so."""

from math import isnan, nan, tanh
from typing import Literal

from rmdd_common.readings import Event
from rmdd_common.timing import Stretch, ramp
from rmdd_face.baseline import Baseline
from rmdd_face.measures import FaceMeasures

Lids = Literal["unread", "shut", "open", "wide"]

_GAP_S = 0.15
_UNREAD_GAP_S = 0.5
_BLINK_S, _EVENT_S = 0.55, 0.6
_DIALS_S, _PLAINLY_SHUT_LOGIT = 0.3, 4.0  # lids lowered with the head may only look shut
_WIDE = 0.95  # of the usual EAR
_SQUINT_S = 4.0  # the most that a yawn or a laugh is excused

_REOPEN_LOGIT = 1.0  # shut eyes are open again this far below the limit


class Closure:
    def __init__(self) -> None:
        self.closure = nan
        """From 0, open, to 1; the eyes count as shut from a half."""
        self.lids: Lids = "unread"
        self.heavy_s = 0.0
        """What the last frame adds to PERCLOS, which leaves out blinks and squints."""
        self._stretch = Stretch(_GAP_S)
        self._excused_s = self._doubted_s = self._sure_s = 0.0

    def update(
        self,
        measures: FaceMeasures,
        elapsed_s: float,
        baseline: Baseline,
        grimacing: bool,
        dipped: bool,
    ) -> None:
        """`dipped`: the head is a little below the road, as for the dials."""
        begun = self._stretch.start_s is not None
        self.closure, sure = _judged(measures, baseline, begun)
        self.lids, self.heavy_s = _lids(self.closure, measures, baseline), 0.0
        if not isnan(self.closure) or measures.time_s - self._stretch.end_s > _UNREAD_GAP_S:
            self._stretch.update(measures.time_s, self.shut)
        if not begun or self._stretch.start_s is None:
            self._excused_s = self._doubted_s = self._sure_s = 0.0
        if not self.shut:
            return
        if grimacing:
            self._excused_s = min(self._excused_s + elapsed_s, _SQUINT_S)
        elif not sure or (
            dipped and measures.shut_logit < _PLAINLY_SHUT_LOGIT and self._doubted_s < _DIALS_S
        ):  # neither ends the closure nor lengthens it
            self._doubted_s += elapsed_s
        else:
            counted_s = self._sure_s if self._sure_s > _BLINK_S else 0.0
            self._sure_s += elapsed_s
            self.heavy_s = self._sure_s - counted_s if self._sure_s > _BLINK_S else 0.0

    @property
    def shut(self) -> bool:
        return self.lids == "shut"

    @property
    def closed_s(self) -> float:
        return max(self._stretch.duration_s - self._excused_s - self._doubted_s, 0.0)

    def events(self) -> tuple[Event, ...]:
        return self._stretch.events("eyes_closed", _EVENT_S + min(self._doubted_s, _EVENT_S))


def _lids(closure: float, measures: FaceMeasures, baseline: Baseline) -> Lids:
    if isnan(closure):
        return "unread"
    if closure > 0.5:
        return "shut"
    wide = measures.eye_aspect_ratio > _WIDE * baseline.values["eye_aspect_ratio"]
    return "wide" if wide else "open"


def _judged(measures: FaceMeasures, baseline: Baseline, begun: bool) -> tuple[float, bool]:
    """The closure, and whether it would stand had the eyes not been shut already."""
    ear, logit = measures.eye_aspect_ratio, measures.shut_logit
    if isnan(ear):
        return nan, False
    if isnan(logit):
        return ramp(ear, 1.4 * baseline.closed_ear, 0.6 * baseline.closed_ear), True
    limit = baseline.closed_logit
    return (1 + tanh((logit - limit + _REOPEN_LOGIT * begun) / 2)) / 2, logit > limit
