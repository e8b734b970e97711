"""The face node's parameters."""

from pathlib import Path
from typing import Annotated, Literal

from rmdd_common import topics
from rmdd_common.params import Params, about

METHODS = ("M0", "M1", "M2", "M3", "M4")


class FaceParams(Params, frozen=True):
    section = "face"

    image_topic: Annotated[str, about("The camera that sees the driver's face.")] = (
        topics.IMAGE.name
    )
    rate_hz: Annotated[float, about("Frames analysed a second, at most.", 1, 120)] = 15.5
    driver_side: Annotated[
        Literal["right", "left"],
        about("The driver's side of the picture: right in a left-hand-drive car, if not mirrored."),
    ] = "right"
    landmarker: Annotated[
        str, about("A Face Landmarker `.task` file, in place of the bundled mesh.")
    ] = ""
    models: Annotated[
        str, about("A folder from `rmdd train face`, in place of the shipped eye and mouth models.")
    ] = ""
    features: Annotated[
        Literal["pixels", "landmarks"],
        about("What the eyes and mouth are read from. The paper uses landmarks."),
    ] = "pixels"
    method: Annotated[
        Literal["M0", "M1", "M2", "M3", "M4"],
        about("M0 fixed thresholds; M1 adds the window; M2 calibration; M3 updates; M4 quality."),
    ] = "M4"
    timed_causes: Annotated[
        bool, about("Time closures and looks away. Without it, as in the paper, only drowsiness.")
    ] = True
    min_quality: Annotated[float, about("M4 reads no eyes or mouth below this.", 0, 1)] = 0.35

    calibration_s: Annotated[
        float, about("Open-eyed time whose median is the first baseline.", 1, 600)
    ] = 30.0
    baseline_alpha: Annotated[float, about("Weight of one update of the baseline.", 0, 1)] = 0.02
    baseline_period_s: Annotated[float, about("Least time between two updates.", 0.01, 600)] = 1.0
    closed_ratio: Annotated[
        float, about("From landmarks, an eye is shut below this share of its usual EAR.", 0.1, 1)
    ] = 0.72
    yawn_ratio: Annotated[float, about("A yawn's MAR over the baseline's.", 1, 20)] = 1.8
    yawn_floor: Annotated[
        float, about("The least MAR of a yawn; at the paper's 0, speech counts.", 0, 1)
    ] = 0.3
    head_down_deg: Annotated[float, about("Pitch below the usual that is head down.", 1, 90)] = 12.0
    window_s: Annotated[
        float, about("Window of PERCLOS, yawn rate and head-down share.", 10, 600)
    ] = 60.0
    drowsy_perclos: Annotated[float, about("PERCLOS that alerts by itself.", 0.05, 0.75)] = 0.15

    microsleep_s: Annotated[float, about("Closure from which evidence rises.", 0.5, 3)] = 1.1
    sleep_s: Annotated[float, about("Closure that is sleep.", 1, 10)] = 3.0
    unresponsive_s: Annotated[float, about("Time with eyes shut or off the road.", 3, 30)] = 6.0
    distraction_s: Annotated[float, about("Look away from which evidence rises.", 1, 10)] = 3.0
    off_road_yaw_deg: Annotated[float, about("Turn from the road that is off it.", 5, 90)] = 24.0
    off_road_pitch_deg: Annotated[float, about("Nod below the road that is off it.", 5, 90)] = 20.0

    def reaches(self, method: str) -> bool:
        """Each of the paper's variants has all that those before it have."""
        return self.method >= method

    def model_files(self) -> list[Path]:
        from rmdd_face.perception import model_files

        return model_files(self)
