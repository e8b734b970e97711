"""Finds heads, mouths and hands in training pictures, with MediaPipe's bundled models."""

from typing import Any

import cv2
import msgspec
import numpy as np

from rmdd_common.inputs import Picture
from rmdd_common.tflite_model import silenced


class Marks(msgspec.Struct):
    """In shares of the picture."""

    faces: list[list[float]] = []
    """x1, y1, x2, y2 from brow to chin, then the mouth's x and y."""
    hands: list[list[float]] = []
    """x and y, in turn, of the 21 landmarks of each hand that was looked for and found."""
    pose: list[list[float]] = []
    """x, y and visibility of MediaPipe Pose's first 23 landmarks."""
    body: bytes = b""
    """A small PNG mask of the people."""


class Teacher:
    def __init__(self) -> None:
        from mediapipe.python.solutions import face_detection, hands, pose, selfie_segmentation

        with silenced():  # each model logs as it loads, which it has done by its first answer
            self._faces = [face_detection.FaceDetection(0.45, reach) for reach in (1, 0)]
            self._hands = hands.Hands(static_image_mode=True, min_detection_confidence=0.3)
            self._pose = pose.Pose(static_image_mode=True, min_detection_confidence=0.3)
            self._body = selfie_segmentation.SelfieSegmentation(0)
            self._models = (*self._faces, self._hands, self._pose, self._body)
            for model in self._models:
                model.process(np.zeros((8, 8, 3), np.uint8))

    def mark(self, picture: Picture, pose: bool, hands: bool) -> Marks:
        """With `pose`, the arms are traced; without it, the body's outline."""
        rgb = cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)
        gamma = np.clip(
            np.log(0.4) / np.log(np.clip(rgb[::8, ::8].mean() / 255, 0.01, 0.9)), 0.5, 1
        )
        rgb = cv2.LUT(rgb, (255 * np.linspace(0, 1, 256) ** gamma).astype(np.uint8))
        marks = Marks()
        for detector in self._faces:
            marks.faces = marks.faces or [_face(d) for d in detector.process(rgb).detections or ()]
        if hands:
            found = self._hands.process(rgb).multi_hand_landmarks or ()
            marks.hands = [[v for p in hand.landmark for v in (p.x, p.y)] for hand in found]
        if pose and (body := self._pose.process(rgb).pose_landmarks):
            marks.pose = [[point.x, point.y, point.visibility] for point in body.landmark[:23]]
        if not pose:
            marks.body = self._outline(rgb)
        return marks

    def _outline(self, rgb: Picture) -> bytes:
        mask = self._body.process(cv2.resize(rgb, (256, 256))).segmentation_mask
        return cv2.imencode(".png", cv2.convertScaleAbs(mask[::2, ::2], alpha=255))[1].tobytes()

    def close(self) -> None:
        for model in self._models:
            model.close()


def _face(detection: Any) -> list[float]:
    box = detection.location_data.relative_bounding_box
    mouth = detection.location_data.relative_keypoints[3]
    return [box.xmin, box.ymin, box.xmin + box.width, box.ymin + box.height, mouth.x, mouth.y]
