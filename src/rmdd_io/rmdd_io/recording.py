"""What goes into a trip's bag. Picture and sound go in only as far as the user asked."""

import secrets
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from math import inf
from pathlib import Path

from rmdd_common import topics
from rmdd_common.topics import Topic
from rmdd_io.bag_writer import BagWriter
from rmdd_io.params import RecorderParams

SCORES = (*topics.BRANCH_TOPICS.values(), topics.RISK, topics.ALERT, topics.STATE)
MEDIA = (topics.COMPRESSED_IMAGE, topics.AUDIO)


def new_run_id() -> str:
    """Sorts by date, and stays unique on a Pi that boots with the same date twice."""
    return f"{time.strftime('%Y-%m-%d_%H-%M-%S')}_{secrets.token_hex(3)}"


class Recording:
    def __init__(
        self,
        folder: Path,
        params: RecorderParams,
        start_ns: int,
        others: tuple[Topic, ...] = (),
        resolve: Callable[[str], str] = lambda name: f"/{name}",
        automatic: bool = False,
    ) -> None:
        """`others` are topics to record beside the scores, and `resolve` gives absolute names."""
        recorded = (*SCORES, *others, *(MEDIA if params.media != "none" else ()))
        self._names = {topic: resolve(topic.name) for topic in recorded}
        custom = {
            "rmdd_run": params.run_id,
            "rmdd_media": params.media,
            "rmdd_provenance": params.provenance,
        }
        if automatic:
            custom["rmdd_automatic"] = "true"
        named = [replace(topic, name=name) for topic, name in self._names.items()]
        self.bag = BagWriter(folder, named, start_ns, custom)
        self._margin_ns = round(params.margin_s * 1e9)
        self._keep_until_ns = inf if params.media == "all" else -inf
        self._recent: deque[tuple[str, int, bytes]] = deque()

    def add(self, topic: Topic, time_ns: int, data: bytes) -> None:
        if topic not in self._names:
            return
        if topic not in MEDIA or time_ns <= self._keep_until_ns:
            self.bag.write(self._names[topic], time_ns, data)
            return
        self._recent.append((self._names[topic], time_ns, data))
        while self._recent[0][1] < time_ns - self._margin_ns:
            self._recent.popleft()

    def alert_started(self, time_ns: int) -> None:
        """Keep the media either side of it."""
        self._keep_until_ns = max(self._keep_until_ns, time_ns + self._margin_ns)
        while self._recent:
            self.bag.write(*self._recent.popleft())
