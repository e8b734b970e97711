"""Checks each part that `rmdd run` would use with the same options."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from rmdd_bringup.doctor import devices, software
from rmdd_bringup.doctor.camera import check_camera, check_ros_camera
from rmdd_bringup.doctor.finding import Finding
from rmdd_bringup.graph import TOPIC, Inputs, describe
from rmdd_common.errors import InputError
from rmdd_common.settings import Settings


def examine(inputs: Inputs, settings: Settings, snapshot: Path | None = None) -> Iterator[Finding]:
    """One part's failure does not keep the others from being checked."""
    nodes = describe(inputs, settings)
    topic = inputs.video.removeprefix(TOPIC) if inputs.video.startswith(TOPIC) else ""
    if snapshot and not topic and "camera" not in nodes:
        raise InputError(f"{snapshot}: there is no camera to take it from; name one with --input")
    by_node: dict[str, Callable[[Any], Iterator[Finding]]] = {
        **dict.fromkeys(software.BRANCHES, software.check_branch),
        "camera": partial(check_camera, snapshot=snapshot),
        "microphone": devices.check_microphone,
        "alarm": devices.check_loudspeaker,
        "sensors": devices.check_sensors,
    }
    checks = {
        "ros": software.check_ros(),
        **{name: check(nodes[name]) for name, check in by_node.items() if name in nodes},
        **({"camera": check_ros_camera(topic, snapshot)} if topic else {}),
        "storage": software.check_storage(),
        "computer": software.check_computer(),
    }
    for name, findings in checks.items():
        try:
            yield from findings
        except InputError as error:
            yield Finding(name, "fault", str(error))
        except ImportError as error:
            yield Finding(name, "fault", f"{error}; install RMDD again")
        except OSError as error:
            yield Finding(name, "fault", f"{error}; check the path and its permissions")
