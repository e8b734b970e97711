"""Stands in for channels that give no value."""

import numpy as np

from rmdd_drunk.kantorovich import Array

_DRAWS = 251
_MAX_PATTERNS = 256


class GapFiller:
    """Fills a standardised row with what a sober cabin might read, given its other channels.

    The likeliest value would be too steady, and a distance between distributions would see that.
    So sober sources are drawn from a fixed cycle, and moved the least that fits the known channels.
    """

    def __init__(self, mixing: Array) -> None:
        self._mixing = mixing
        self._draws = np.random.default_rng(0).standard_normal((_DRAWS, len(mixing))) @ mixing
        self._regressions: dict[bytes, Array] = {}
        self._count = 0

    def fill(self, rows: Array) -> None:
        """Replace the NaNs of the next rows, in place."""
        first, self._count = self._count, self._count + len(rows)
        missing = np.isnan(rows)
        if not missing.any():
            return
        patterns: dict[bytes, list[int]] = {}
        for index in np.flatnonzero(missing.any(axis=1)).tolist():
            patterns.setdefault(missing[index].tobytes(), []).append(index)
        for pattern, indices in patterns.items():
            gap = missing[indices[0]]
            draws = self._draws[(first + np.array(indices)) % _DRAWS]
            known = rows[indices]
            guess = draws + np.where(gap, 0.0, known - draws) @ self._regression(pattern)
            rows[indices] = np.where(gap, guess, known)

    def _regression(self, pattern: bytes) -> Array:
        if pattern not in self._regressions:
            if len(self._regressions) == _MAX_PATTERNS:
                self._regressions.clear()
            known = self._mixing * ~np.frombuffer(pattern, bool)
            self._regressions[pattern] = np.linalg.pinv(known) @ self._mixing
        return self._regressions[pattern]
