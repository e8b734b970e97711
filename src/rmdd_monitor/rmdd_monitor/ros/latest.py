"""The latest message of each topic that a view draws, converted only when it is drawn."""

import time
from dataclasses import replace
from typing import Any, Generic, TypeVar

from rmdd_common.convert import from_message
from rmdd_common.ros.node import RmddNode
from rmdd_common.topics import Topic

T = TypeVar("T")


def listen(node: RmddNode[Any], topic: Topic, callback: Any) -> Any:
    """Subscribe as best effort, so that no publisher ever waits for a view or resends to it."""
    return node.subscribe(replace(topic, reliable=False, latched=False), callback)


class Latest(Generic[T]):
    def __init__(self, kind: type[T], max_age_s: float) -> None:
        self._kind, self._max_age_s = kind, max_age_s
        self._heard: tuple[float, Any] | None = None

    def hear(self, message: Any) -> None:
        self._heard = time.monotonic(), message

    def value(self, camera: str = "") -> T | None:
        """None when it is stale, or when it was seen by a camera other than the one named."""
        if self._heard is None:
            return None
        heard_s, message = self._heard
        elsewhere = camera and message.header.frame_id not in ("", camera)
        if elsewhere or time.monotonic() - heard_s > self._max_age_s:
            return None
        return from_message(self._kind, message)
