"""The Kantorovich (Wasserstein) distance between a moving window and a reference."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

POINTS = 16
"""The reference's quantiles for each row of the window."""

_BLOCK_VALUES = 1 << 16


def reference_of(signals: Array, window: int) -> Array:
    """Each signal's sober distribution, as signals × window × POINTS evenly spaced quantiles."""
    count = window * POINTS
    ranks = ((np.arange(count) + 0.5) / count * len(signals)).astype(int)
    return np.sort(signals, axis=0)[ranks].T.reshape(-1, window, POINTS)


class MovingDistance:
    """W_p^p for each signal, between its last rows and its reference.

    On a line the best transport keeps order: the window's i-th smallest value is spread over the
    reference's i-th slice. The window starts full of the slices' means, which is to say sober.
    """

    def __init__(self, reference: Array, order: int) -> None:
        self._reference, self._order = reference, order
        self._means, self._variance = reference.mean(axis=2), reference.var(axis=2).mean(axis=1)
        self._window = reference.shape[1]
        self._lags = np.arange(self._window)
        outermost_first = np.argsort(-abs(self._lags - self._lags.mean()), kind="stable")
        self._recent = self._means[:, outermost_first[1:]]

    def update(self, signals: Array) -> Array:
        """Take the next rows × signals, and give a cost for each."""
        step = max(_BLOCK_VALUES // self._means.size, 1)
        if len(signals) > step:
            starts = range(0, len(signals), step)
            return np.concatenate([self.update(signals[i : i + step]) for i in starts])
        series = np.concatenate([self._recent, signals.T], axis=1)
        self._recent = series[:, len(signals) :]
        windows = series[:, np.arange(len(signals))[:, None] + self._lags]
        windows.sort(axis=2)
        if self._order == 1:
            return abs(windows[..., None] - self._reference[:, None]).mean(axis=(2, 3)).T
        gaps = windows - self._means[:, None]
        return np.einsum("srw,srw->rs", gaps, gaps) / self._window + self._variance
