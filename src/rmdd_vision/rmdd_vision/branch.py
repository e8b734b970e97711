"""The behaviour branch: frames in, readings out."""

from dataclasses import replace
from math import inf

from rmdd_common.inputs import Frame
from rmdd_common.readings import BehaviorReading, FaceReading, score_of
from rmdd_vision import boxes
from rmdd_vision.boxes import Box
from rmdd_vision.evidence import Evidence
from rmdd_vision.observer import Observer
from rmdd_vision.params import VisionParams
from rmdd_vision.verdict import Hints

_FACE_AGE_S = 0.5
_MOMENT_S = 0.35
_SEAT_MEMORY_S = 8.0  # a driver who bends down is not replaced by a passenger
_FACE_MEMORY_S = 30.0


class VisionBranch:
    def __init__(self, params: VisionParams) -> None:
        self._observer, self._evidence = Observer(params), Evidence(params)
        self._seat: Box | None = None
        self._seated_s = self._faced_s = self._judged_s = -inf
        self._view = ""

    def update(self, frame: Frame, face: FaceReading | None = None) -> BehaviorReading:
        """`face` must come from the same camera. It says which of the heads is the driver's."""
        time_s, (height, width) = frame.time_s, frame.image.shape[:2]
        if face and face.head_box and abs(time_s - face.time_s) < _FACE_AGE_S:
            self._seat, self._seated_s, self._faced_s = face.head_box, time_s, time_s
        # Without a face branch to vouch for the seat, the choice is made anew from time to time.
        if time_s - self._seated_s > _SEAT_MEMORY_S:
            self._seat = None
        seat = self._seat and boxes.scaled(self._seat, width, height)
        follows = time_s - self._judged_s < _MOMENT_S
        verdict = self._observer.judge(
            frame.image, Hints(seat, self._faced_s == time_s, self._view, follows)
        )
        self._view, self._judged_s = verdict.view, time_s
        if verdict.head:
            if self._seat is None or time_s - self._faced_s < _FACE_MEMORY_S:
                self._seated_s = time_s
            self._seat = boxes.scaled(verdict.head, 1 / width, 1 / height)
        evidence, events = self._evidence.update(time_s, verdict)
        if verdict.reason:
            return BehaviorReading(
                time_s=time_s, available=False, reason=verdict.reason, events=events
            )
        return BehaviorReading(
            time_s=time_s,
            score=score_of(evidence),
            evidence=evidence,
            support=verdict.object_scores,
            events=events,
            label=verdict.label,
            scores=verdict.scores,
            objects=tuple(
                replace(item, box=boxes.scaled(item.box, 1 / width, 1 / height))
                for item in verdict.likely_objects
            ),
        )
