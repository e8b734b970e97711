"""The direction in which the driver looks."""

from math import cos, isfinite, radians, sin

from rmdd_common.readings import FaceReading


def gaze_of(face: FaceReading) -> tuple[float, float, float] | None:
    """A unit vector: right and down in the picture, and away from the camera.

    Where the eyes cannot be read, it is the head's direction.
    """
    for angles in ((face.gaze_pitch_deg, face.gaze_yaw_deg), (face.pitch_deg, face.yaw_deg)):
        if isfinite(sum(angles)):
            pitch, yaw = map(radians, angles)
            return sin(yaw) * cos(pitch), sin(pitch), -cos(yaw) * cos(pitch)
    return None
