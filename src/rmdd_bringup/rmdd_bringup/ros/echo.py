"""Sends one of RMDD's messages through the middleware, and back."""

import time

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions
from rmdd_msgs.msg import NamedValue

_TOPIC = "rmdd/doctor"
_LIMIT_S = 5.0


def echo() -> str | None:
    """The middleware's name, if the message came back."""
    context = rclpy.Context()
    arguments = ["--ros-args", "--disable-external-lib-logs"]
    rclpy.init(args=arguments, context=context, signal_handler_options=SignalHandlerOptions.NO)
    try:
        node = rclpy.create_node("doctor", context=context, enable_rosout=False)
        executor = SingleThreadedExecutor(context=context)
        executor.add_node(node)
        heard: list[NamedValue] = []
        node.create_subscription(NamedValue, _TOPIC, heard.append, 1)
        output = node.create_publisher(NamedValue, _TOPIC, 1)
        deadline_s = time.monotonic() + _LIMIT_S
        while not heard and time.monotonic() < deadline_s:
            output.publish(NamedValue())
            executor.spin_once(timeout_sec=0.1)
        node.destroy_node()
        return rclpy.get_rmw_implementation_identifier() if heard else None
    finally:
        context.try_shutdown()
