"""A sum over the last so many seconds."""

from collections import deque


class SlidingSum:
    def __init__(self, window_s: float) -> None:
        self._window_s = window_s
        self._terms: deque[tuple[float, float]] = deque()
        self.total = 0.0

    def add(self, time_s: float, value: float) -> None:
        if value:
            self._terms.append((time_s, value))
            self.total += value
        while self._terms and self._terms[0][0] <= time_s - self._window_s:
            self.total -= self._terms.popleft()[1]
        if not self._terms:
            self.total = 0.0  # rounding errors do not outlive the terms

    def clear(self) -> None:
        self._terms.clear()
        self.total = 0.0
