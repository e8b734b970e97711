"""The live dashboard, as an rqt plugin."""

from typing import Any

from rqt_gui_py.plugin import Plugin

from rmdd_monitor.dashboard.live_controls import LiveControls
from rmdd_monitor.dashboard.widget import Dashboard
from rmdd_monitor.ros.dashboard_node import DashboardNode


class DashboardPlugin(Plugin):
    """It has a node of its own, which takes rqt's namespace, remappings and parameters."""

    def __init__(self, context: Any) -> None:
        super().__init__(context)
        self.setObjectName("RmddDashboardPlugin")
        self._node = DashboardNode()
        self._node.start()
        self._dashboard = Dashboard(self._node, LiveControls(self._node))
        context.add_widget(self._dashboard)

    def shutdown_plugin(self) -> None:
        self._dashboard.timer.stop()
        self._node.close()
