"""The one description of the graph, for `rmdd run` and `ros2 launch` alike."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rmdd_bringup.catalogue import NODES, check_settings, with_provenance
from rmdd_bringup.params import GraphParams
from rmdd_common import topics
from rmdd_common.errors import InputError, require_file
from rmdd_common.params import Params
from rmdd_common.settings import Settings
from rmdd_io.bag_writer import require_unused
from rmdd_io.params import RecorderParams
from rmdd_io.recording import new_run_id
from rmdd_io.sensor_sources import is_table, source_of
from rmdd_io.sources import open_source, sensor_rows

NONE = "none"
TOPIC = "topic:"

_Sections = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Inputs:
    """As the user gave them. Empty means the configured default."""

    video: str = ""
    """A file, a bag, a V4L2 device, a URL, `topic:NAME` for another ROS camera, or `none`."""
    audio: str = ""
    """A file, a microphone's name, or `none`."""
    sensors: tuple[str, ...] = ()
    """One CSV file, or live sources."""


def describe(inputs: Inputs, settings: Settings) -> dict[str, Params]:
    """The nodes to start, each with its checked parameters. Bad input is refused here."""
    check_settings(settings)
    nodes: _Sections = {}
    _add_video(nodes, inputs.video)
    _add_audio(nodes, inputs)
    _add_sensors(nodes, inputs, settings)
    without = settings.get(GraphParams).without
    replayed = bool(nodes.get("player", {}).get("readings"))
    nodes["fusion"] = {"await_player": bool(nodes.get("player"))}
    if ("face" not in nodes or "face" in without) and not replayed:
        nodes["fusion"]["expect_face"] = False
    run_id = new_run_id()
    nodes |= {"alarm": {}, "store": {"run_id": run_id}}
    recorder = settings.get(RecorderParams)
    if recorder.folder:
        require_unused(Path(recorder.folder))
    if recorder.folder or recorder.automatic:
        nodes["recorder"] = {"run_id": run_id}
        if inputs.video.startswith(TOPIC):
            nodes["recorder"] |= nodes["face"]
    nodes = {name: values for name, values in nodes.items() if name not in without}
    if "player" in nodes:
        nodes["player"]["wait_for"] = [name for name in nodes if name != "player"]
    settings = with_provenance(settings.updated(nodes))
    return {name: settings.get(NODES[name].params_type) for name in nodes}


def _is_recording(source: str) -> bool:
    """Anything that is not plainly live is taken for a file, so that a typing slip is reported."""
    live = source in ("", NONE) or source.startswith(("/dev/", TOPIC)) or "://" in source
    return not (live or source.isdecimal()) or Path(source).is_file()


def _add_video(nodes: _Sections, source: str) -> None:
    watching: dict[str, Any] = {}
    if source == NONE:
        return
    if _is_recording(source):
        if not _add_recording(nodes, Path(source)):
            return
    elif source.startswith(TOPIC):
        watching = {"image_topic": source.removeprefix(TOPIC)}
    else:
        device = f"/dev/video{source}" if source.isdecimal() else source
        nodes["camera"] = {"device": device} if device else {}
    nodes |= {name: dict(watching) for name in ("face", "vision", "overlay")}


def _add_recording(nodes: _Sections, path: Path) -> bool:
    """Play all that the file holds, and say whether that includes pictures."""
    player = nodes["player"] = {}
    with open_source(path) as source:
        # A bag with media only around its alerts is replayed from its scores.
        whole = getattr(source, "has_whole_video", True) or not source.has_video
        if whole and source.has_video:
            player["video"] = str(path)
        if whole and source.has_sound:
            player["audio"], nodes["voice"] = str(path), {}
        if not player:
            if not source.has(topics.RISK):  # type: ignore[union-attr]
                raise InputError(
                    f"{path}: holds no pictures, sound or RMDD scores; name another bag"
                )
            player["readings"] = str(path)
    return "video" in player


def _add_audio(nodes: _Sections, inputs: Inputs) -> None:
    source = inputs.audio
    if not source and "player" in nodes:
        return  # a recording's cabin is not the one that the microphone hears
    nodes.get("player", {}).pop("audio", None)
    nodes.pop("voice", None)
    if source == NONE:
        return
    if Path(source).is_file() or Path(source).suffix[1:].isalnum():
        with open_source(Path(source)) as recording:
            if not recording.has_sound:
                raise InputError(f"{source}: has no sound track; name an audio file")
        nodes.setdefault("player", {})["audio"] = source
    else:
        nodes["microphone"] = {"device": source} if source else {}
    nodes["voice"] = {}


def _add_sensors(nodes: _Sections, inputs: Inputs, settings: Settings) -> None:
    first = Path(inputs.sensors[0]) if inputs.sensors else None
    if inputs.sensors == (NONE,):
        return
    if first and is_table(inputs.sensors[0]):
        if len(inputs.sensors) > 1:
            raise InputError(f"{first}: a sensor table plays alone; put every channel in it")
        next(sensor_rows(require_file(first)), None)
        nodes.setdefault("player", {})["sensors"] = str(first)
    elif inputs.sensors:
        for source in inputs.sensors:
            source_of(source)  # refuses a mistyped one
        nodes["sensors"] = {"sources": inputs.sensors}
    elif settings.sections.get("sensors", {}).get("sources") and "player" not in nodes:
        nodes["sensors"] = {}
    else:
        return
    nodes["drunk"] = {}
