"""What one frame shows of the driver: all that the timed logic knows of the pixels."""

from dataclasses import dataclass
from math import isnan, nan

NO_DRIVER = "no driver found"


@dataclass(frozen=True, slots=True)
class FaceMeasures:
    """A measure that could not be taken is NaN."""

    time_s: float
    fault: str = ""
    """Why the frame says nothing of the driver: the camera is blocked, or the seat is empty."""
    found: bool = False
    """With no fault and no face found, the driver is there, and their face is out of view."""
    quality: float = 0.0
    eye_aspect_ratio: float = nan
    shut_logit: float = nan
    """The eye model's log-odds, which owe nothing to the driver's baseline."""
    mouth_aspect_ratio: float = nan
    mouth_width: float = nan
    """Over the distance between the eyes' outer corners."""
    pitch_deg: float = nan
    yaw_deg: float = nan
    roll_deg: float = nan
    eye_yaw_deg: float = nan
    """The eyes' turn in the head."""
    pupil_ratio: float = nan
    head_box: tuple[float, ...] = ()
    outline: tuple[float, ...] = ()
    occupant: int = 0
    """Counts up whenever another face is taken for the driver's."""

    @property
    def gaze_yaw_deg(self) -> float:
        return self.yaw_deg if isnan(self.eye_yaw_deg) else self.yaw_deg + self.eye_yaw_deg
