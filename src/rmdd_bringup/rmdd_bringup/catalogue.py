"""Every node that a graph can hold. Naming one loads neither ROS nor a model."""

import json
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from rmdd_bringup.params import GraphParams
from rmdd_common import __version__
from rmdd_common.digest import sha256_of
from rmdd_common.errors import InputError
from rmdd_common.params import Params
from rmdd_common.settings import Settings


@dataclass(frozen=True)
class NodeKind:
    node: str
    params: str

    @property
    def package(self) -> str:
        return self.node.partition(".")[0]

    @property
    def params_type(self) -> type[Params]:
        return resolve_name(self.params)


NODES = {
    "camera": NodeKind("rmdd_io.camera_node:CameraNode", "rmdd_io.params:CameraParams"),
    "player": NodeKind("rmdd_io.player_node:PlayerNode", "rmdd_io.params:PlayerParams"),
    "microphone": NodeKind(
        "rmdd_io.microphone_node:MicrophoneNode", "rmdd_io.microphone_params:MicrophoneParams"
    ),
    "sensors": NodeKind("rmdd_io.sensors_node:SensorsNode", "rmdd_io.sensor_params:SensorParams"),
    "face": NodeKind("rmdd_face.node:FaceNode", "rmdd_face.params:FaceParams"),
    "vision": NodeKind("rmdd_vision.node:VisionNode", "rmdd_vision.params:VisionParams"),
    "voice": NodeKind("rmdd_voice.node:VoiceNode", "rmdd_voice.params:VoiceParams"),
    "drunk": NodeKind("rmdd_drunk.node:DrunkNode", "rmdd_drunk.params:DrunkParams"),
    "fusion": NodeKind("rmdd_fusion.node:FusionNode", "rmdd_fusion.params:FusionParams"),
    "alarm": NodeKind("rmdd_monitor.alarm_node:AlarmNode", "rmdd_monitor.params:AlarmParams"),
    "store": NodeKind("rmdd_monitor.store_node:StoreNode", "rmdd_monitor.params:StoreParams"),
    "overlay": NodeKind(
        "rmdd_monitor.overlay_node:OverlayNode", "rmdd_monitor.params:OverlayParams"
    ),
    "recorder": NodeKind("rmdd_io.recorder_node:RecorderNode", "rmdd_io.params:RecorderParams"),
}

JUDGES = ("face", "vision", "voice", "drunk", "fusion")
"""The nodes whose parameters decide a result."""


def check_settings(settings: Settings) -> None:
    """Refuse a mistake in any section now, whether or not this run uses it."""
    for name in settings.sections:
        if name != GraphParams.section and name not in NODES:
            known = ", ".join((GraphParams.section, *NODES))
            raise InputError(f"{settings.source}: no node is named {name!r}; choose from {known}")
        settings.get(NODES[name].params_type if name in NODES else GraphParams)


def provenance(settings: Settings) -> dict[str, Any]:
    """What a result depends on besides its input: version, parameters and model hashes."""
    without = settings.get(GraphParams).without
    used = {name: settings.get(NODES[name].params_type) for name in JUDGES if name not in without}
    models = [path for params in used.values() for path in params.model_files() if path.is_file()]
    return {
        "version": __version__,
        "parameters": {name: params.values() for name, params in used.items()},
        "models": {path.name: sha256_of(path) for path in models},
    }


def with_provenance(settings: Settings) -> Settings:
    return settings.updated({"recorder": {"provenance": json.dumps(provenance(settings))}})
