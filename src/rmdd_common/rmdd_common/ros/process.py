"""Runs one node as a process."""

import ctypes
import logging
import os
import signal
import sys
from functools import partial
from typing import Any

import rclpy
from rclpy.experimental import EventsExecutor
from rclpy.signals import SignalHandlerOptions
from rclpy.utilities import get_rmw_implementation_identifier

from rmdd_common.errors import InputError
from rmdd_common.loopback import PICTURE_PUBLISHERS, keep_on_loopback
from rmdd_common.params import Params
from rmdd_common.ros.node import RmddNode, Tell

_START_LIMIT_S = 120
_HANG_LIMIT_S = 8
_MALLOC_THRESHOLDS = {-1: 16 << 20, -3: 8 << 20}  # M_TRIM_THRESHOLD, M_MMAP_THRESHOLD


def run_node(
    node_type: type[RmddNode[Any]], params: Params | None = None, tell: Tell | None = None
) -> int:
    """Spin until the node finishes or is told to stop, and return the exit status.

    A node that hangs is ended by SIGALRM, so that whatever launched it can start it again.
    With `tell` it runs under the supervisor, which takes Ctrl-C and stops the nodes in order.
    """
    stops: list[int] = []
    for number in (signal.SIGTERM,) if tell else (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: stops.append(received))
    signal.alarm(_START_LIMIT_S)
    pictures = node_type.params_type.section in PICTURE_PUBLISHERS
    keep_on_loopback(pictures=pictures)
    if pictures:  # or glibc hands each frame's memory back, and the kernel clears it anew
        for setting, size in _MALLOC_THRESHOLDS.items():
            ctypes.CDLL(None).mallopt(setting, size)
    if os.environ.get("RMW_IMPLEMENTATION") not in (None, "", get_rmw_implementation_identifier()):
        os.execv(sys.executable, sys.orig_argv)  # importing rclpy had already loaded another
    logging.basicConfig(format="rmdd: %(message)s")
    arguments = [*([] if params else sys.argv), "--ros-args", "--disable-external-lib-logs"]
    rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)
    try:
        node = node_type(params, tell)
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
        (tell or partial(print, "rmdd:", file=sys.stderr))(error)
        return 2
    finally:
        rclpy.try_shutdown()
        signal.alarm(0)
    return 0
