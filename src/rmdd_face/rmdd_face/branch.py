"""The face branch: frames in, readings out."""

from collections.abc import Mapping

import cv2
import numpy as np

from rmdd_common.inputs import Frame
from rmdd_common.readings import FaceReading, score_of
from rmdd_common.timing import Stretch, ramp
from rmdd_face.params import FaceParams

_EYES = np.array([[33, 133, 160, 144, 158, 153], [263, 362, 387, 373, 385, 380]])


class FaceBranch:
    def __init__(self, params: FaceParams) -> None:
        from mediapipe.python.solutions.face_mesh import FaceMesh

        self._mesh = FaceMesh(refine_landmarks=True)
        self._closed = Stretch(0.2)
        self._open_ear = 0.25

    def update(self, frame: Frame) -> FaceReading:
        found = self._mesh.process(cv2.cvtColor(frame.image, cv2.COLOR_BGR2RGB))
        if not found.multi_face_landmarks:
            self._closed.update(frame.time_s, False)
            return FaceReading(time_s=frame.time_s, available=False, reason="no driver found")
        shares = np.array([(p.x, p.y) for p in found.multi_face_landmarks[0].landmark])
        eyes = (shares * frame.image.shape[1::-1])[_EYES]
        spans = np.linalg.norm(eyes[:, ::2] - eyes[:, 1::2], axis=2)
        ear = float((spans[:, 1:].mean(axis=1) / spans[:, 0]).mean())
        self._closed.update(frame.time_s, ear < 0.55 * self._open_ear)
        closed_s = self._closed.duration_s
        evidence = {
            "microsleep": ramp(closed_s, 1.0, 1.3),
            "sleep": ramp(closed_s, 2.9, 3.0),
            "unresponsive": ramp(closed_s, 5.9, 6.0),
        }
        return FaceReading(
            time_s=frame.time_s,
            score=score_of(evidence),
            evidence=evidence,
            events=self._closed.events("eyes_closed", 0.6),
            quality=1.0,
            eye_aspect_ratio=ear,
            head_box=(*shares.min(axis=0).tolist(), *shares.max(axis=0).tolist()),
        )

    def baseline(self) -> dict[str, float]:
        return {"eye_aspect_ratio": self._open_ear}

    def adopt(self, values: Mapping[str, float]) -> None:
        self._open_ear = values.get("eye_aspect_ratio", 0.25)

    def close(self) -> None:
        self._mesh.close()
