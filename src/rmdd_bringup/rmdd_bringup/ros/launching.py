"""The graph as a description for `ros2 launch`."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from weakref import finalize

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch_ros.actions import Node

from rmdd_bringup.domains import claim_domain, wanted_domain
from rmdd_bringup.launch_plan import Argument, Process, plan
from rmdd_bringup.shared_memory import remove_stale_segments
from rmdd_common.errors import InputError

_RESPAWN_S = 1.0


def description(arguments: Mapping[str, Argument]) -> LaunchDescription:
    declared = [
        DeclareLaunchArgument(
            name, default_value=a.default, description=a.help, choices=list(a.choices) or None
        )
        for name, a in arguments.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=_nodes, args=[arguments])])


def _nodes(context: LaunchContext, arguments: Mapping[str, Argument]) -> list[Node]:
    given = {name: context.launch_configurations[name] for name in arguments}
    held = ExitStack()
    finalize(context, held.close)  # restarted nodes read their files again
    if not given["namespace"] and not context.launch_configurations.get("ros_namespace"):
        wanted = wanted_domain()
        domain, claim = claim_domain(wanted)
        held.enter_context(claim)
        if domain != wanted:  # the two graphs would hear each other's cameras
            raise InputError(f"another run holds ROS domain {wanted}; stop it, or set namespace")
    processes = plan(given, Path(held.enter_context(TemporaryDirectory(prefix="rmdd-"))))
    remove_stale_segments()
    return [_node(process, given["namespace"]) for process in processes]


def _node(process: Process, namespace: str) -> Node:
    ending: dict[str, Any] = {"respawn": True, "respawn_delay": _RESPAWN_S}
    if process.name == "player":
        ending = {"on_exit": Shutdown(reason="the recording has ended")}
    return Node(
        package=process.package,
        executable=process.name,
        namespace=namespace or None,
        parameters=[process.parameter_file],
        additional_env={"OPENBLAS_NUM_THREADS": "1"},  # its idle threads spin
        output="screen",
        **ending,
    )
