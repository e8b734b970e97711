"""Statuses on /diagnostics (REP 107): through diagnostic_updater, which PyPI's ROS wheels lack."""

from collections.abc import Callable, Mapping
from functools import partial
from importlib.util import find_spec
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue

from rmdd_common import topics
from rmdd_common.health import Status

_HARDWARE = "rmdd"

Task = Callable[[], Status]


def reporter(node: Any, tasks: Mapping[str, Task]) -> Callable[[], None]:
    """A function that runs the tasks and publishes them, each as `NODE: TASK`."""
    if find_spec("diagnostic_updater"):
        from diagnostic_updater import Updater

        updater = Updater(node)
        updater.timer.cancel()  # it runs on ROS time, which a clock step or a paused bag stalls
        updater.setHardwareID(_HARDWARE)
        for name, task in tasks.items():
            updater.add(name, partial(_fill, task))
        return updater.force_update

    output = node.publisher(topics.DIAGNOSTICS)

    def report() -> None:
        statuses = [
            _fill(task, DiagnosticStatus(name=f"{node.get_name()}: {name}", hardware_id=_HARDWARE))
            for name, task in tasks.items()
        ]
        output.publish(DiagnosticArray(header=node.header(), status=statuses))

    return report


def _fill(task: Task, entry: DiagnosticStatus) -> DiagnosticStatus:
    status = task()
    entry.level, entry.message = bytes([status.level]), status.message
    entry.values = [KeyValue(key=key, value=value) for key, value in status.values.items()]
    return entry
