"""The base of the nodes that turn a stamped input into a modality message."""

from dataclasses import dataclass
from typing import Any

from std_msgs.msg import Header

from rmdd_common import topics
from rmdd_common.convert import stamp_seconds
from rmdd_common.readings import Reading
from rmdd_common.ros.messages import to_message
from rmdd_common.ros.node import P, RmddNode
from rmdd_common.timeline import Timeline

_SILENT_S = 3.0


@dataclass(frozen=True)
class Capture:
    """When an input was captured: on the steady clock, and as a header on this computer's."""

    time_s: float
    header: Header


class BranchNode(RmddNode[P]):
    """A subclass calls `open_branch` in `setup`, `captured` on each input, then `publish`."""

    def open_branch(self, branch: str) -> None:
        self._timeline = Timeline()
        self._heard_s = self.now_s()
        self._output = self.publisher(topics.BRANCH_TOPICS[branch])

    def captured(self, header: Any, length_s: float = 0.0) -> Capture | None:
        """Place an input that took `length_s` to capture; None when it is to be skipped."""
        self._heard_s = self.now_s()
        stamp_s = stamp_seconds(header.stamp)
        end_s = self._timeline.place(stamp_s and stamp_s + length_s, self.wall_s(), self._heard_s)
        if end_s is None:
            return None
        time_s = end_s - length_s
        trusted = stamp_s and not self._timeline.offset_s
        return Capture(time_s, header if trusted else self.header(time_s, header.frame_id))

    def publish(self, reading: Reading, header: Header | None = None) -> None:
        """Send a reading under its input's header, or under one made from its own time."""
        header = header or self.header(reading.time_s)
        self._output.publish(to_message(self._output.msg_type, reading, header))
        self.health.count(self.now_s() - reading.time_s)
        self.health.trouble("reading", reading.reason)

    def diagnose(self) -> None:
        offset_s = self._timeline.offset_s
        self.health.values.update(skipped=self._timeline.skipped, stamp_offset_s=f"{offset_s:.3f}")
        self.health.trouble(
            "stamps", f"input stamps are off by {offset_s:.1f} s; using arrival" if offset_s else ""
        )
        silent = self.now_s() - self._heard_s > _SILENT_S
        self.health.trouble("input", "no input is arriving" if silent else "")
