"""The arguments of the launch files, and the processes that they ask for. It needs no `launch`."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from rmdd_bringup.catalogue import NODES
from rmdd_bringup.graph import Inputs, describe
from rmdd_bringup.params import OPTIONAL_NODES, GraphParams
from rmdd_common.errors import InputError
from rmdd_common.params import Params
from rmdd_common.settings import Settings, load_settings
from rmdd_io.params import MediaChoice


@dataclass(frozen=True)
class Argument:
    help: str
    default: str | None = ""
    """None if it must be given."""
    choices: tuple[str, ...] = ()


def _switch(text: str, default: str) -> Argument:
    return Argument(text, default, ("true", "false", "True", "False"))


_SHARED = {
    "namespace": Argument("The namespace of every node and topic."),
    "profile": Argument("default, or paper.", "default"),
    "config": Argument("A YAML file of parameters by node, on top of the profile."),
    "audio": Argument("A microphone's name, a sound file, or none."),
    "sensors": Argument("Live sensors, separated by commas; a CSV file; or none."),
    "driver": Argument("Whose trip and baseline this is."),
    "record": Argument("A new folder for the bag."),
    "record_media": Argument(f"Picture and sound in the bag: {', '.join(get_args(MediaChoice))}."),
    **{name: _switch(f"Start the {name} node.", "true") for name in OPTIONAL_NODES},
}
VEHICLE = {
    "camera": Argument("A V4L2 device, a stream's URL, topic:NAME for a ROS camera, or none."),
    **_SHARED,
    "use_sim_time": _switch("Follow /clock, as `ros2 bag play --clock` gives it.", "false"),
}
REPLAY = {
    "input": Argument("A video, a sound file or a bag.", None),
    **_SHARED,
    "store": _switch("Start the store node, which keeps the replay as a trip.", "false"),
}


@dataclass(frozen=True)
class Process:
    name: str
    """The node's, and its executable's."""
    package: str
    parameter_file: Path


def plan(given: Mapping[str, str], folder: Path) -> list[Process]:
    """Parameter files are written to `folder`. Bad input is refused before anything starts."""
    if given.get("input") == "":
        raise InputError("input is empty; name a video, a sound file or a bag")
    settings = _settings(given)
    sensors = tuple(filter(None, map(str.strip, given["sensors"].split(","))))
    inputs = Inputs(given.get("input") or given.get("camera", ""), given["audio"], sensors)
    simulated = given.get("use_sim_time", "").lower() == "true"
    processes = []
    for name, params in describe(inputs, settings).items():
        path = folder / f"{name}.yaml"
        _write(path, params, {"use_sim_time": True} if simulated else {})
        processes.append(Process(name, NODES[name].package, path))
    return processes


def _settings(given: Mapping[str, str]) -> Settings:
    settings = load_settings(given["profile"], Path(given["config"]) if given["config"] else None)
    left_out = [name for name in OPTIONAL_NODES if given[name].lower() == "false"]
    chosen: dict[str, dict[str, Any]] = {
        "graph": {"without": [*settings.get(GraphParams).without, *left_out]},
        "recorder": {"folder": given["record"], "media": given["record_media"]},
        "store": {"driver": given["driver"]},
    }
    return settings.updated(
        {node: {k: v for k, v in values.items() if v} for node, values in chosen.items()}
    )


def _write(path: Path, params: Params, others: dict[str, Any]) -> None:
    """As JSON, which quotes all text: ROS would read a bare Nan or 1e3 as a number."""
    defaults = type(params)().values()
    values = {name: value for name, value in params.values().items() if value != defaults[name]}
    content = {"/**": {"ros__parameters": values | others}}
    path.write_text(json.dumps(content, ensure_ascii=False), encoding="utf-8")
