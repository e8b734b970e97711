"""The base of every node: parameters, topics, clocks and diagnostics."""

import time
from collections.abc import Callable
from importlib import import_module
from typing import Any, ClassVar, Generic, TypeVar

from rcl_interfaces.msg import ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from std_msgs.msg import Header

from rmdd_common.computer import Computer
from rmdd_common.errors import InputError
from rmdd_common.health import COMPUTER, Health, Status
from rmdd_common.params import Params
from rmdd_common.ros.diagnostics import Task, reporter
from rmdd_common.topics import Topic
from rmdd_common.windows import Window

P = TypeVar("P", bound=Params)
Tell = Callable[[Window | str | InputError], None]
"""Passes a window, a note for the user, or a refusal to whatever started the node."""

_ALWAYS_THERE = "fusion"  # so it is the node that reports on the computer


def message_type(topic: Topic) -> Any:
    package, _, name = topic.type.split("/")
    return getattr(import_module(f"{package}.msg"), name)


def qos_of(topic: Topic) -> QoSProfile:
    return QoSProfile(
        depth=topic.depth,
        reliability=ReliabilityPolicy.RELIABLE if topic.reliable else ReliabilityPolicy.BEST_EFFORT,
        durability=DurabilityPolicy.TRANSIENT_LOCAL if topic.latched else DurabilityPolicy.VOLATILE,
    )


class RmddNode(Node, Generic[P]):
    """A subclass names its `params_type` and wires itself up in `setup`."""

    params_type: ClassVar[type[Params]]

    def __init__(self, params: P | None = None, tell: Tell | None = None) -> None:
        """Start from `params`, or the declared defaults; ROS arguments override either."""
        super().__init__(self.params_type.section, enable_rosout=False)
        self.params: P = self._declare(params or self.params_type())
        self.tell: Tell = tell or self._log_note
        self.finished = False
        """Set to end the process without an error."""
        self.health = Health(time.monotonic())
        self._simulated = self.get_parameter("use_sim_time").value
        self._steady = Clock(clock_type=ClockType.STEADY_TIME)
        self.setup()
        self.report = reporter(self, self._diagnostic_tasks())
        self.create_timer(1.0, self.report, clock=self._steady)
        self.report()

    def setup(self) -> None:
        """Load models, then create publishers, subscriptions and timers."""
        raise NotImplementedError

    def diagnose(self) -> None:
        """Bring `health` up to date, just before it is published."""

    def close(self) -> None:
        """Release devices and finish files."""

    def now_s(self) -> float:
        """The steady clock that all nodes share; simulated time under `use_sim_time`."""
        return self.wall_s() if self._simulated else time.monotonic()

    def wall_s(self) -> float:
        """The clock of message headers."""
        return self.get_clock().now().nanoseconds * 1e-9 if self._simulated else time.time()

    def header(self, time_s: float | None = None, frame_id: str = "") -> Header:
        """A header stamped with the steady time `time_s`, or now."""
        stamp = self.get_clock().now()
        if time_s is not None:
            stamp -= Duration(seconds=min(self.now_s() - time_s, stamp.nanoseconds * 1e-9))
        return Header(stamp=stamp.to_msg(), frame_id=frame_id)

    def publisher(self, topic: Topic) -> Any:
        return self.create_publisher(message_type(topic), topic.name, qos_of(topic))

    def subscribe(self, topic: Topic, callback: Callable[[Any], object], raw: bool = False) -> Any:
        """With `raw`, the callback gets the serialised bytes."""
        return self.create_subscription(
            message_type(topic), topic.name, callback, qos_of(topic), raw=raw
        )

    def every(self, period_s: float, callback: Callable[[], object]) -> Any:
        """A timer on the clock of `now_s`, which a step of the wall clock cannot stall."""
        clock = self.get_clock() if self._simulated else self._steady
        return self.create_timer(period_s, callback, clock=clock)

    def _diagnostic_tasks(self) -> dict[str, Task]:
        """The node's own goes by its full name, which tells two namespaces apart."""
        tasks: dict[str, Task] = {self.get_fully_qualified_name(): self._status}
        if self.params_type.section == _ALWAYS_THERE:
            computer = Computer()
            tasks[COMPUTER] = lambda: computer.vitals().status()
        return tasks

    def _status(self) -> Status:
        self.diagnose()
        return self.health.report(time.monotonic())

    def _log_note(self, news: object) -> None:
        if isinstance(news, str):
            self.get_logger().warning(news)

    def _declare(self, start: Params) -> Any:
        values = start.values()
        for declared in start.declarations():
            limits = declared.choices or [v for v in (declared.low, declared.high) if v is not None]
            joint = ", " if declared.choices else " to "
            descriptor = ParameterDescriptor(
                description=declared.help,
                additional_constraints=joint.join(map(str, limits)),
                read_only=True,
                dynamic_typing=True,  # `check` judges types, and takes 1 for 1.0
            )
            parameter = self.declare_parameter(declared.name, values[declared.name], descriptor)
            values[declared.name] = parameter.value
        return start.check(values, "ROS parameters")
