"""Parameters of the camera, the player and the recorder."""

from typing import Annotated, Literal

from rmdd_common import topics
from rmdd_common.params import Params, about

RATE_HZ = 15.5
"""Just over 15, so that a 29.97 Hz source still gives the face 15 Hz."""

MediaChoice = Literal["none", "alerts", "all"]


class CameraParams(Params, frozen=True):
    section = "camera"

    device: Annotated[str, about("A V4L2 device, or a stream's URL.")] = "/dev/video0"
    width: Annotated[int, about("The picture's width, asked of a device.", 160, 4096)] = 640
    height: Annotated[int, about("The picture's height, asked of a device.", 120, 4096)] = 480
    rate_hz: Annotated[float, about("Frames are thinned to this rate.", 1, 120)] = RATE_HZ
    rotation_deg: Annotated[
        Literal[0, 90, 180, 270], about("Anticlockwise turn that sets the picture upright.")
    ] = 0
    reopen_s: Annotated[float, about("Reopen after this long with no new picture.", 1, 60)] = 2.5


class PlayerParams(Params, frozen=True):
    section = "player"

    video: Annotated[str, about("A video file or bag to take pictures from.")] = ""
    image_topic: Annotated[str, about("Which of a bag's cameras to play.")] = topics.IMAGE.name
    audio: Annotated[str, about("A media file or bag to take sound from.")] = ""
    sensors: Annotated[str, about("A CSV file or bag to take sensor rows from.")] = ""
    readings: Annotated[str, about("A bag to take the branches' recorded verdicts from.")] = ""
    rate_hz: Annotated[float, about("Frames are thinned to this rate.", 1, 120)] = RATE_HZ
    wait_for: Annotated[tuple[str, ...], about("Nodes that must be up before it starts.")] = ()
    started_s: Annotated[
        float, about("The steady time at which the file began, for carrying on; 0 is now.", 0)
    ] = 0.0


class RecorderParams(Params, frozen=True):
    section = "recorder"

    folder: Annotated[str, about("The bag; if empty, a new one under RMDD_HOME/bags.")] = ""
    media: Annotated[
        MediaChoice, about("When picture and sound are kept: never, around alerts, or always.")
    ] = "none"
    margin_s: Annotated[float, about("Media kept either side of an alert.", 0, 60)] = 10.0
    image_topic: Annotated[str, about("The camera to record.")] = topics.IMAGE.name
    automatic: Annotated[bool, about("Record scores even when no folder is named.")] = True
    max_automatic_mib: Annotated[
        int, about("Past this size, the oldest automatic bags are removed.", 1)
    ] = 2048
    run_id: Annotated[
        str, about("Set for each run, so that a restarted recorder knows its own bag.")
    ] = ""
    provenance: Annotated[
        str, about("Set for each run: its parameters and model hashes, as JSON.")
    ] = "{}"
