"""Runs one node as a process."""

import signal
import sys
from typing import Any

import rclpy
from rclpy.experimental import EventsExecutor
from rclpy.signals import SignalHandlerOptions

from rmdd_common.errors import InputError
from rmdd_common.params import Params
from rmdd_common.ros.node import RmddNode

_START_LIMIT_S = 120
_HANG_LIMIT_S = 8


def run_node(node_type: type[RmddNode[Any]], params: Params | None = None) -> int:
    """Spin until the node finishes or is told to stop, and return the exit status.

    A node that hangs is ended by SIGALRM, so that whatever launched it can start it again.
    """
    stops: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: stops.append(received))
    signal.alarm(_START_LIMIT_S)
    rclpy.init(args=[] if params else None, signal_handler_options=SignalHandlerOptions.NO)
    try:
        node = node_type(params)
        executor = EventsExecutor()
        executor.add_node(node)
        try:
            while not stops and not node.finished:
                signal.alarm(_HANG_LIMIT_S)
                executor.spin_once(timeout_sec=0.25)
        finally:
            signal.alarm(_START_LIMIT_S)
            node.close()
            executor.shutdown()
            node.destroy_node()
    except InputError as error:
        print(f"rmdd: {error}", file=sys.stderr)
        return 2
    finally:
        rclpy.try_shutdown()
        signal.alarm(0)
    return 0
