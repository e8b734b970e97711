"""The timed logic: each frame's measures in, and a reading out."""

from collections.abc import Mapping
from dataclasses import replace
from math import inf, isnan, nan

from rmdd_common.readings import FaceReading, score_of
from rmdd_common.timing import Stretch, ramp
from rmdd_face.attention import Attention
from rmdd_face.baseline import Baseline
from rmdd_face.closure import Closure
from rmdd_face.drowsiness import Drowsiness
from rmdd_face.measures import NO_DRIVER, FaceMeasures
from rmdd_face.params import FaceParams
from rmdd_face.yawns import Yawns

UNCLEAR = "the face is too unclear to read"
EYES_HIDDEN = "the eyes cannot be read; head pose and yawns carry on"

_MAX_STEP_S = 1.5  # after a longer gap between frames, no timer runs on
_MICROSLEEP_RISE_S, _RISE_S = 0.4, 0.1
_EYES_HIDDEN_S = 3.0
_FINDING_S = 2.5  # how long it can take to make out a driver who shows no face
_TURNED_DEG, _DIPPED_DEG = 35.0, 5.0
_RESTED_PERCLOS = 0.02  # the baseline moves only while there is no sign of fatigue


class FaceMonitor:
    def __init__(self, params: FaceParams) -> None:
        self._params = params
        self._time_s, self._occupant = -inf, 0
        self._unseen_s: float | None = None
        self.adopt({})

    def adopt(self, stored: Mapping[str, float]) -> None:
        """Begin with another driver, from what is stored of them, if anything."""
        self._stored = stored
        self.baseline = Baseline(self._params, stored)
        self._attention = Attention(self._params, stored)
        self._drowsiness = Drowsiness(self._params)
        self._closure, self._yawns = Closure(), Yawns()
        self._absent, self._eyes_hidden = Stretch(0.3), Stretch(0.5)

    def learned(self) -> dict[str, float]:
        """Only what is worth keeping: a few seconds of a driver are not."""
        settled = self.baseline.calibrated
        kept = {name: self._stored[name] for name in self.baseline.values if name in self._stored}
        return (self.baseline.values if settled else kept) | self._attention.road.values()

    def update(self, measures: FaceMeasures) -> FaceReading:
        time_s = measures.time_s
        elapsed_s = self._advance(measures)
        measures = self._trusted(measures)
        attention, closure, yawns = self._attention, self._closure, self._yawns

        yawned = yawns.update(measures, elapsed_s, self.baseline.yawn_mar, not attention.off_road)
        dipped = (
            attention.road.known and measures.pitch_deg > attention.road.pitch_deg + _DIPPED_DEG
        )
        closure.update(measures, elapsed_s, self.baseline, yawns.grimacing, dipped)
        attention.update(measures, elapsed_s, closure.lids, yawns.yawning)
        # Lids that are squeezed by a yawn or a laugh are not heavy.
        legible = closure.lids != "unread" and not yawns.grimacing
        down = None if isnan(measures.pitch_deg) else attention.head_down
        self._drowsiness.update(
            time_s, elapsed_s, closure.heavy_s if legible else None, down, yawned
        )
        self._absent.update(time_s, attention.off_road or (closure.shut and not yawns.grimacing))
        self._eyes_hidden.update(time_s, measures.found and closure.lids == "unread")

        evidence = {} if measures.fault else self._evidence()
        if not attention.off_road and not yawns.grimacing:
            rested = self._drowsiness.perclos < _RESTED_PERCLOS
            alert = rested and not closure.shut and score_of(evidence) < 0.5
            self.baseline.learn(measures, elapsed_s, alert)
        return self._reading(measures, evidence)

    def _advance(self, measures: FaceMeasures) -> float:
        """The time since the last frame, after dealing with gaps and changes of driver."""
        time_s, elapsed_s = measures.time_s, measures.time_s - self._time_s
        if measures.found and measures.occupant != self._occupant:
            self._occupant = measures.occupant
            self.adopt(self._stored)
        if elapsed_s > _MAX_STEP_S:
            self._closure, self._yawns = Closure(), Yawns()
            self._attention.interrupt()
            self._absent.reset()
            self._unseen_s, elapsed_s = time_s, 0.0
        self._time_s = time_s
        if self._unseen_s is not None and measures.fault != NO_DRIVER:
            if not measures.found and not measures.fault and time_s - self._unseen_s < _FINDING_S:
                self._attention.lost_since(self._unseen_s)
                self._absent.update(self._unseen_s, True)
            self._unseen_s = None
        return elapsed_s

    def _trusted(self, measures: FaceMeasures) -> FaceMeasures:
        """M4's gate. The head's pose outlasts the finer measures."""
        if not measures.found or not self._params.reaches("M4"):
            return measures
        if measures.quality < self._params.min_quality:
            fault = UNCLEAR if isnan(measures.yaw_deg) else ""
            return replace(_without_eyes(measures), mouth_aspect_ratio=nan, fault=fault)
        road = self._attention.road
        turned = road.known and abs(measures.yaw_deg - road.yaw_deg) > _TURNED_DEG
        return _without_eyes(measures) if turned else measures

    def _evidence(self) -> dict[str, float]:
        params, closed_s = self._params, self._closure.closed_s
        microsleep = ramp(closed_s, params.microsleep_s, params.microsleep_s + _MICROSLEEP_RISE_S)
        if params.reaches("M1"):
            evidence = {"drowsiness": self._drowsiness.evidence()}
        else:
            signs = {event.kind for event in (*self._yawns.events(), *self._attention.events())}
            evidence = {"drowsiness": max(microsleep, bool(signs & {"yawn", "head_down"}))}
        if not params.timed_causes:
            return evidence
        absent_s = self._absent.duration_s
        return evidence | {
            "microsleep": microsleep,
            "sleep": ramp(closed_s, params.sleep_s, params.sleep_s + _RISE_S),
            "unresponsive": ramp(absent_s, params.unresponsive_s, params.unresponsive_s + _RISE_S),
            "distraction": self._attention.distraction(),
        }

    def _reading(self, measures: FaceMeasures, evidence: dict[str, float]) -> FaceReading:
        fault = measures.fault
        if not measures.found and not self._params.timed_causes:
            fault, evidence = fault or "no face is in view", {}
        eyes_hidden = self._eyes_hidden.duration_s > _EYES_HIDDEN_S
        return FaceReading(
            time_s=measures.time_s,
            score=score_of(evidence),
            available=not fault,
            reason=fault or (EYES_HIDDEN if eyes_hidden else ""),
            evidence=evidence,
            events=(*self._closure.events(), *self._yawns.events(), *self._attention.events()),
            quality=measures.quality,
            eye_aspect_ratio=measures.eye_aspect_ratio,
            mouth_aspect_ratio=measures.mouth_aspect_ratio,
            eye_closure=self._closure.closure,
            pitch_deg=measures.pitch_deg,
            yaw_deg=measures.yaw_deg,
            roll_deg=measures.roll_deg,
            gaze_pitch_deg=measures.pitch_deg,
            gaze_yaw_deg=measures.gaze_yaw_deg,
            off_road_deg=self._attention.off_road_deg,
            perclos=self._drowsiness.perclos,
            yawns_per_min=self._drowsiness.yawns_per_min,
            head_down_share=self._drowsiness.head_down_share,
            pupil_ratio=measures.pupil_ratio,
            head_box=measures.head_box,
            outline=measures.outline,
        )


def _without_eyes(measures: FaceMeasures) -> FaceMeasures:
    return replace(measures, eye_aspect_ratio=nan, shut_logit=nan, pupil_ratio=nan)
