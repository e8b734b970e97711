"""What a node says of itself once a second (REP 107)."""

from dataclasses import dataclass

import numpy as np

OK, WARN, ERROR = 0, 1, 2
COMPUTER = "computer"


def subject_of(status_name: str) -> str:
    """`face` for `face: /car/face`, and `computer` for `fusion: computer`."""
    return status_name.rpartition(": ")[2].rpartition("/")[2]


@dataclass(frozen=True)
class Status:
    level: int
    message: str
    values: dict[str, str]


class Health:
    """Counts a node's work between reports, and holds its troubles by subject."""

    def __init__(self, now_s: float) -> None:
        self.values: dict[str, object] = {}
        self._troubles: dict[str, tuple[int, str]] = {}
        self._latencies_s: list[float] = []
        self._done = 0
        self._since_s = now_s

    def count(self, latency_s: float | None = None) -> None:
        """Note one piece of work done, `latency_s` after its capture if that is known."""
        self._done += 1
        if latency_s is not None:
            self._latencies_s.append(latency_s)

    def trouble(self, subject: str, cause: str, level: int = WARN) -> None:
        """Say what is wrong with `subject`; an empty cause clears it."""
        if cause:
            self._troubles[subject] = (level, cause)
        else:
            self._troubles.pop(subject, None)

    def report(self, now_s: float) -> Status:
        values = {"rate_hz": f"{self._done / max(now_s - self._since_s, 1e-3):.1f}"}
        if self._latencies_s:
            values["latency_ms"] = f"{1e3 * np.mean(self._latencies_s):.1f}"
            values["latency_max_ms"] = f"{1e3 * max(self._latencies_s):.1f}"
        self._done, self._latencies_s, self._since_s = 0, [], now_s
        troubles = sorted(self._troubles.values(), reverse=True)
        return Status(
            troubles[0][0] if troubles else OK,
            "; ".join(cause for _, cause in troubles) or "ok",
            values | {key: str(value) for key, value in self.values.items()},
        )
