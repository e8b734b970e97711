"""Sounds alerts in the cabin, and tells the driver when fusion itself has stopped."""

import time
from typing import Any

from rclpy.clock import Clock, ClockType
from rmdd_msgs.msg import AlarmState

from rmdd_common import topics
from rmdd_common.convert import from_message
from rmdd_common.health import ERROR
from rmdd_common.ros.node import RmddNode
from rmdd_common.ros.process import run_node
from rmdd_common.windows import Alert
from rmdd_monitor.alarm.policy import AlarmPolicy, Cue
from rmdd_monitor.alarm.speaker import Speaker
from rmdd_monitor.alarm.tunes import TUNES
from rmdd_monitor.params import AlarmParams

_TICK_S = 0.5
_LOOK_AGAIN_S = 30.0


class AlarmNode(RmddNode[AlarmParams]):
    """Keeps real time even under `use_sim_time`: a paused clock must not leave a siren on."""

    params_type = AlarmParams

    def setup(self) -> None:
        self._speaker = Speaker(self.params.device, self.params.volume)
        self._policy = AlarmPolicy(self.params, time.monotonic())
        self._cue: Cue | None = None
        self._output = self.publisher(topics.ALARM)
        self._announce()
        self.subscribe(topics.ALERT, self._on_alert)
        self.subscribe(topics.STATE, self._on_state)
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self.create_timer(_TICK_S, self._tick, clock=steady)
        self.create_timer(_LOOK_AGAIN_S, self._look_for_speaker, clock=steady)

    def diagnose(self) -> None:
        silent = self._policy.fusion_silent(time.monotonic())
        self.health.trouble("fusion", "monitoring has stopped: fusion is silent" * silent, ERROR)
        self.health.trouble("speaker", self._speaker.trouble)

    def close(self) -> None:
        self._speaker.close()
        self._cue = None
        self._announce()

    def _on_alert(self, message: Any) -> None:
        heard_s = time.monotonic()
        self._policy.hear_alert(from_message(Alert, message), heard_s)
        self._follow_policy()
        self.health.count(time.monotonic() - heard_s)

    def _on_state(self, message: Any) -> None:
        alerts = [from_message(Alert, alert) for alert in message.alerts]
        self._policy.hear_state(alerts, time.monotonic())
        self._follow_policy()

    def _tick(self) -> None:
        self._follow_policy()
        if self._cue and not self._speaker.trouble and not self._speaker.playing:
            self._play(self._cue)

    def _look_for_speaker(self) -> None:
        if self._cue:
            if self._speaker.trouble:
                self._play(self._cue)
        elif self._speaker.trouble:
            self._speaker.open()

    def _follow_policy(self) -> None:
        cue = self._policy.cue(time.monotonic())
        if cue == self._cue:
            return
        self._cue = cue
        if cue:
            self._play(cue)
        else:
            self._speaker.stop()
            self._announce()

    def _play(self, cue: Cue) -> None:
        self._speaker.play(TUNES[cue.tune])
        self._announce()

    def _announce(self) -> None:
        level = self._cue.level if self._cue else ""
        sounding = bool(level) and not self._speaker.trouble
        self._output.publish(AlarmState(header=self.header(), sounding=sounding, level=level))


def main() -> int:
    return run_node(AlarmNode)
