"""The dashboard: the canvas, kept up to date, over a row of controls."""

import time

from PyQt5.QtCore import Qt, QTimer
from PyQt5.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from rmdd_common.timing import RateLimit
from rmdd_monitor.dashboard.canvas import Canvas
from rmdd_monitor.dashboard.scene import Source
from rmdd_monitor.dashboard.theme import STYLE_SHEET

_TICK_MS = 30  # twice the pictures' rate, so that none slips between two ticks
_SCENE_HZ = 4


class Dashboard(QWidget):
    """It asks its source for the latest; nothing queues up while it is slow or hidden."""

    def __init__(self, source: Source, controls: QWidget) -> None:
        super().__init__()
        self.setObjectName("RmddDashboard")
        self.setWindowTitle("RMDD")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setStyleSheet(STYLE_SHEET)
        self.resize(800, 480)
        self.canvas, self.controls, self._source = Canvas(), controls, source
        self._scenes = RateLimit(_SCENE_HZ)

        dim = QPushButton("Dim")
        dim.setCheckable(True)
        dim.toggled.connect(self.canvas.dim)
        row = QHBoxLayout()
        row.setContentsMargins(6, 2, 6, 6)
        row.setSpacing(6)
        row.addWidget(controls, 1)
        row.addWidget(dim)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.canvas, 1)
        column.addLayout(row)

        self.timer = QTimer(self)
        self.timer.setTimerType(Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self._tick)
        self.timer.start(_TICK_MS)

    def refresh(self) -> None:
        self.canvas.show_view(self._source.view())
        self.canvas.show_scene(self._source.scene())

    def _tick(self) -> None:
        if not self.isVisible() or self.isMinimized():
            return
        if self._scenes.admits(time.monotonic()):
            self.refresh()
        else:
            self.canvas.show_view(self._source.view())
