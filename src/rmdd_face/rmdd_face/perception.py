"""From a frame's pixels to its measures."""

from dataclasses import replace
from math import exp, nan
from pathlib import Path

import cv2
import numpy as np

from rmdd_common.face_finder import finder_file
from rmdd_common.inputs import Frame
from rmdd_common.timing import RateLimit, ramp
from rmdd_face import geometry, view
from rmdd_face.crops import Grey
from rmdd_face.eyes import EyeReader, eye_patches
from rmdd_face.measures import NO_DRIVER, FaceMeasures
from rmdd_face.mesh import Mesh, MeshModel, mesh_file
from rmdd_face.mouth import read_mouth
from rmdd_face.params import FaceParams
from rmdd_face.patch_model import PARTS, PatchModel, model_file
from rmdd_face.presence import Presence, silhouette_file
from rmdd_face.pupil import PupilGauge, iris_file
from rmdd_face.tracker import DriverTracker

_PUPIL_HZ = 1.0
_PUPIL_OPENING, _PUPIL_YAW_DEG = 0.22, 25.0  # further round, the circles are ellipses


def model_files(params: FaceParams) -> list[Path]:
    own = [model_file(params.models, part) for part in PARTS]
    return [finder_file(), mesh_file(params.landmarker), silhouette_file(), iris_file(), *own]


class FacePerception:
    """Works in grey, so that colour, monochrome and infrared cameras are read alike."""

    def __init__(self, params: FaceParams) -> None:
        cv2.setNumThreads(0)  # its pool spins between frames, and the crops are tiny
        self._from_pixels = params.features == "pixels"
        self._tracker = DriverTracker(MeshModel(params.landmarker), params.driver_side)
        eyes, self._mouth = (PatchModel(params.models, part) for part in PARTS)
        self._eyes = EyeReader(eyes)
        self._presence = Presence()
        self._freeze = view.FreezeWatch()
        self._pupil, self._pupil_limit = PupilGauge(), RateLimit(_PUPIL_HZ)
        self._pupil_ratio = nan

    def measure(self, frame: Frame) -> FaceMeasures | None:
        """None for a picture that only repeats the last, and so shows no time passing."""
        time_s, grey = frame.time_s, cv2.cvtColor(frame.image, cv2.COLOR_BGR2GRAY)
        new = self._freeze.is_new(time_s, grey)
        if self._freeze.frozen:
            return FaceMeasures(time_s, view.obstruction(view.thumbnail(grey)) or view.FROZEN)
        if not new:
            return None
        if mesh := self._tracker.update(frame, grey):
            self._presence.face_seen(time_s, grey)
            return self._of_face(time_s, grey, mesh)
        if fault := view.obstruction(view.thumbnail(grey)):
            return FaceMeasures(time_s, fault)
        there = self._presence.someone_there(time_s, grey, self._tracker.seat, self._tracker.heads)
        return FaceMeasures(time_s, "" if there else NO_DRIVER)

    def _of_face(self, time_s: float, grey: Grey, mesh: Mesh) -> FaceMeasures:
        points, size = mesh.points, np.array(grey.shape[::-1], np.float32)
        pitch, yaw, roll = geometry.head_pose(points)
        patches = eye_patches(points)
        eyes = self._eyes.read(time_s, grey, patches, yaw)
        if eyes.opening > _PUPIL_OPENING and abs(yaw) < _PUPIL_YAW_DEG:
            if self._pupil_limit.admits(time_s):
                self._pupil_ratio = self._pupil.ratio(grey, patches[yaw < 0])
        else:
            self._pupil_ratio = nan
        mouth = read_mouth(self._mouth, grey, points)
        measures = FaceMeasures(
            time_s,
            found=True,
            quality=ramp(patches[0].width, 8, 20) / (1 + exp(-mesh.logit / 2)),
            eye_aspect_ratio=eyes.opening,
            shut_logit=eyes.shut_logit,
            mouth_aspect_ratio=max(mouth.aspect_ratio, 0.0) if mouth.covered_logit < 0 else nan,
            mouth_width=mouth.width,
            pitch_deg=pitch,
            yaw_deg=yaw,
            roll_deg=roll,
            eye_yaw_deg=eyes.yaw_deg,
            pupil_ratio=self._pupil_ratio,
            head_box=tuple(np.clip(np.reshape(mesh.box, (2, 2)) / size, 0, 1).ravel().tolist()),
            outline=tuple((points[geometry.OUTLINE, :2] / size).ravel().tolist()),
            occupant=self._tracker.changes,
        )
        if self._from_pixels:
            return measures
        return replace(
            measures,
            eye_aspect_ratio=nan if eyes.hidden else geometry.mesh_eye_aspect_ratio(points),
            shut_logit=nan,
            mouth_aspect_ratio=geometry.mouth_aspect_ratio(points),
        )
