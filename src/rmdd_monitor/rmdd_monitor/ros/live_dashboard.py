"""The live dashboard, as a program of its own."""

from contextlib import closing

import rclpy
from rclpy.signals import SignalHandlerOptions

from rmdd_monitor.dashboard.app import show_until_closed, start_qt
from rmdd_monitor.dashboard.live_controls import LiveControls
from rmdd_monitor.dashboard.widget import Dashboard
from rmdd_monitor.params import DashboardParams
from rmdd_monitor.ros.dashboard_node import DashboardNode


def show_live(params: DashboardParams, namespace: str, full_screen: bool) -> None:
    _application = start_qt()
    arguments = ["--ros-args", "--disable-external-lib-logs", "-r", f"__ns:={namespace}"]
    rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)
    try:
        with closing(DashboardNode(params)) as node:
            node.start()
            show_until_closed(Dashboard(node, LiveControls(node)), full_screen)
    finally:
        rclpy.try_shutdown()
