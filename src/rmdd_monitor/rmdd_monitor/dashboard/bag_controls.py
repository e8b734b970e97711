"""Play, pause and the time slider."""

import time

from PyQt5.QtCore import Qt, QTimer
from PyQt5.QtWidgets import QHBoxLayout, QLabel, QPushButton, QSlider, QWidget

from rmdd_monitor.dashboard.bag_source import BagSource
from rmdd_monitor.wording import clock_text

_LEAD_S = 3.0  # what led up to an alert is the part worth seeing
_READ_S = 0.02


class BagControls(QWidget):
    def __init__(self, source: BagSource) -> None:
        super().__init__()
        self._source = source
        self._ticked_s = time.monotonic()
        self.play = QPushButton()
        self.play.setCheckable(True)
        self.play.setFixedWidth(84)
        self.play.setShortcut(Qt.Key.Key_Space)
        self.play.toggled.connect(self._on_play)
        self.next_alert = QPushButton("Next alert")
        self.next_alert.clicked.connect(self._to_next_alert)
        self.slider = QSlider(Qt.Orientation.Horizontal)  # in milliseconds
        self.slider.setSingleStep(250)
        self.slider.setPageStep(10_000)
        self.slider.valueChanged.connect(self._on_slide)
        self._clock = QLabel()
        self._clock.setAlignment(Qt.AlignmentFlag.AlignCenter)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self.play, self.next_alert, self.slider, self._clock):
            row.addWidget(widget, widget is self.slider)

        self._player, self._reader = QTimer(self), QTimer(self)
        self._player.setInterval(66)
        self._player.timeout.connect(self._advance)
        self._reader.timeout.connect(self._read)
        self._reader.start(0)
        self._read()
        self.play.setChecked(True)

    def _read(self) -> None:
        if not self._source.read_on(_READ_S):
            self._reader.stop()
        self.slider.setMaximum(round(1000 * self._source.duration_s))
        # Sized for the end, or the slider would shift under the finger as the text grows.
        widest = " / ".join([clock_text(self._source.duration_s)] * 2)
        self._clock.setMinimumWidth(10 * len(widest))
        self._show_time()

    def _on_play(self, playing: bool) -> None:
        self.play.setText("Pause" if playing else "Play")
        self.play.setShortcut(Qt.Key.Key_Space)  # setText clears it
        if not playing:
            self._player.stop()
            return
        if self.slider.value() == self.slider.maximum():
            self.slider.setValue(0)
        self._ticked_s = time.monotonic()
        self._player.start()

    def _advance(self) -> None:
        elapsed_ms = round(1000 * (time.monotonic() - self._ticked_s))
        self._ticked_s += elapsed_ms / 1000
        if self.slider.isSliderDown():
            return
        self.slider.setValue(self.slider.value() + elapsed_ms)
        if self.slider.value() == self.slider.maximum() and not self._reader.isActive():
            self.play.setChecked(False)

    def _to_next_alert(self) -> None:
        """After the last comes the first again."""
        starts_s = [max(time_s - _LEAD_S, 0) for time_s in self._source.alert_times_s()]
        later_s = [time_s for time_s in starts_s if time_s > self._source.time_s + 0.01]
        for time_s in (later_s or starts_s)[:1]:
            self.slider.setValue(round(1000 * time_s))

    def _on_slide(self, time_ms: int) -> None:
        self._source.time_s = time_ms / 1000
        self._show_time()

    def _show_time(self) -> None:
        times_s = self._source.time_s, self._source.duration_s
        self._clock.setText(" / ".join(map(clock_text, times_s)))
