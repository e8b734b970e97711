"""What `rmdd doctor` asks of ROS."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions
from rmdd_msgs.msg import NamedValue

from rmdd_common import topics
from rmdd_common.loopback import keep_on_loopback
from rmdd_common.ros.node import message_type, qos_of

_TOPIC = "rmdd/doctor"
_LIMIT_S = 5.0


def echo() -> str | None:
    """Send one of RMDD's messages to itself, and give the middleware's name if it comes back."""
    heard: list[NamedValue] = []
    with _node() as (node, wait):
        node.create_subscription(NamedValue, _TOPIC, heard.append, 1)
        output = node.create_publisher(NamedValue, _TOPIC, 1)
        node.create_timer(0.05, lambda: output.publish(NamedValue()))
        return rclpy.get_rmw_implementation_identifier() if wait(heard) else None


def camera_messages(name: str) -> Iterator[Any]:
    """From `name`, or else from `name/compressed`, until it falls silent."""
    kinds = {name: topics.IMAGE, f"{name}/compressed": topics.COMPRESSED_IMAGE}
    if name.endswith("/compressed"):
        kinds = {name: topics.COMPRESSED_IMAGE}
    heard: list[Any] = []
    with _node() as (node, wait):
        for topic, kind in kinds.items():
            node.create_subscription(message_type(kind), topic, heard.append, qos_of(kind))
            while wait(heard):
                yield heard.pop()


@contextmanager
def _node() -> Iterator[tuple[Any, Callable[[list[Any]], bool]]]:
    """A node, and a function that spins it until a list holds something."""
    keep_on_loopback()
    context = rclpy.Context()
    arguments = ["--ros-args", "--disable-external-lib-logs"]
    rclpy.init(args=arguments, context=context, signal_handler_options=SignalHandlerOptions.NO)
    node = rclpy.create_node("doctor", context=context, enable_rosout=False)
    executor = SingleThreadedExecutor(context=context)
    executor.add_node(node)

    def wait(heard: list[Any]) -> bool:
        deadline_s = time.monotonic() + _LIMIT_S
        while not heard and time.monotonic() < deadline_s:
            executor.spin_once(timeout_sec=0.1)
        return bool(heard)

    try:
        yield node, wait
    finally:
        node.destroy_node()
        context.try_shutdown()
