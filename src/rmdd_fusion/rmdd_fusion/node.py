"""The fusion node: modality messages in; Risk, Alert and FusionState out."""

from functools import partial
from typing import Any

from rclpy.duration import Duration
from rmdd_msgs.msg import Alert as AlertMessage
from rmdd_msgs.msg import FusionState, Risk

from rmdd_common import topics
from rmdd_common.causes import BRANCHES, DEGRADED
from rmdd_common.convert import from_message, stamp_seconds
from rmdd_common.readings import Reading
from rmdd_common.ros.messages import to_message
from rmdd_common.ros.node import RmddNode
from rmdd_common.ros.process import run_node
from rmdd_common.topics import Topic
from rmdd_common.windows import Alert, alert_changes
from rmdd_fusion.fusion import Fusion
from rmdd_fusion.inbox import Inbox
from rmdd_fusion.params import FusionParams

_FIRST_MESSAGE_WAIT_S = 3.0
_RECENT_START_S = 2.0  # an older start means that this node was restarted
_CLOCK_AGREEMENT_S = 0.1


class FusionNode(RmddNode[FusionParams]):
    params_type = FusionParams

    def setup(self) -> None:
        params = self.params
        self._inbox, self._fusion = Inbox(params), Fusion(params)
        self._shift_s = dict.fromkeys(BRANCHES, 0.0)
        self._standing: tuple[Alert, ...] = ()
        self._state = "starting"
        self._ticker: Any = None
        self._risk_out = self.publisher(topics.RISK)
        self._alert_out = self.publisher(topics.ALERT)
        self._state_out = self.publisher(topics.STATE)
        for branch, topic in topics.BRANCH_TOPICS.items():
            self.subscribe(topic, partial(self._on_reading, branch))
        self.subscribe(
            Topic(params.odometry_topic, "nav_msgs/msg/Odometry", 1, reliable=False),
            lambda message: self._on_speed(message.header, message.twist.twist.linear.x),
        )
        self.subscribe(
            Topic(params.twist_topic, "geometry_msgs/msg/TwistStamped", 1, reliable=False),
            lambda message: self._on_speed(message.header, message.twist.linear.x),
        )
        if params.await_player:
            self.subscribe(topics.PLAYER_START, lambda message: self._begin(message.data))
        else:
            self.every(_FIRST_MESSAGE_WAIT_S, lambda: self._begin(self.now_s()))

    def diagnose(self) -> None:
        self.health.values.update({f"rejected_{k}": n for k, n in self._inbox.rejected.items()})
        blind = [alert.detail for alert in self._standing if alert.cause == DEGRADED]
        self.health.trouble("branches", "; ".join(blind))
        self._publish_state()

    def close(self) -> None:
        if self._ticker:
            self._tick()
        self._publish_changes(())
        for publisher in (self._risk_out, self._alert_out):
            publisher.wait_for_all_acked(Duration(seconds=0.5))

    def _captured_s(self, header: Any) -> float:
        return self.now_s() - (self.wall_s() - stamp_seconds(header.stamp))

    def _on_reading(self, branch: str, message: Any) -> None:
        """The header decides a message's age: `time_s` may be unset, or from another boot."""
        reading = from_message(Reading, message, branch=branch)
        captured_s = self._captured_s(message.header)
        if not abs(reading.time_s + self._shift_s[branch] - captured_s) < _CLOCK_AGREEMENT_S:
            shift_s = captured_s - reading.time_s
            self._shift_s[branch] = 0.0 if abs(shift_s) < _CLOCK_AGREEMENT_S else shift_s
        self._inbox.hold(reading.shifted(self._shift_s[branch]), self.now_s())
        if not self.params.await_player:
            self._begin(self.now_s())

    def _on_speed(self, header: Any, speed_mps: float) -> None:
        time_s = self._captured_s(header) if stamp_seconds(header.stamp) else self.now_s()
        self._inbox.hold_speed(speed_mps, time_s, self.now_s())

    def _begin(self, time_s: float) -> None:
        if self._ticker is None:
            self._ticker = self.every(self.params.window_s, self._tick)
            self._tick(time_s if self.now_s() - time_s < _RECENT_START_S else None)

    def _tick(self, time_s: float | None = None) -> None:
        now_s = self.now_s()
        window = self._fusion.window(
            time_s or now_s, self._inbox.take(now_s), self._inbox.speed_mps(now_s)
        )
        changed = self._publish_changes(window.alerts)
        causes = {alert.cause for alert in window.alerts}
        blind = causes or not window.available
        state = "alert" if causes - {DEGRADED} else "degraded" if blind else "safe"
        if changed or state != self._state:
            self._state = state
            self._publish_state()
        self._risk_out.publish(to_message(Risk, window, self.header()))
        self.tell(window)
        self.health.count(self.now_s() - now_s)

    def _publish_changes(self, standing: tuple[Alert, ...]) -> bool:
        changes, self._standing = alert_changes(self._standing, standing), standing
        for alert in changes:
            self._alert_out.publish(to_message(AlertMessage, alert, self.header()))
        return bool(changes)

    def _publish_state(self) -> None:
        alerts = [to_message(AlertMessage, alert) for alert in self._standing]
        self._state_out.publish(FusionState(header=self.header(), state=self._state, alerts=alerts))


def main() -> int:
    return run_node(FusionNode)
