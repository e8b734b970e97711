"""Standardising, and the principal or independent components of sober rows."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rmdd_drunk.kantorovich import Array
from rmdd_drunk.params import DrunkParams

_RANK_TOLERANCE = 1e-10  # a smaller eigenvalue is a column that repeats others


@dataclass(frozen=True)
class Components:
    """With z = (x − mean) / scale: sources s = z · unmixing, of unit variance, and z = s · mixing.

    Sources are in order of the variance that they explain; the first `dominant` are kept.
    """

    mean: Array
    scale: Array
    unmixing: Array
    mixing: Array
    dominant: int

    def residual_map(self) -> Array:
        """From z to what the dominant sources leave unexplained."""
        return self.unmixing[:, self.dominant :] @ self.mixing[self.dominant :]

    def standardise(self, rows: Array) -> Array:
        return (rows - self.mean) / self.scale


def fit_components(runs: Sequence[Array], method: str, params: DrunkParams) -> Components:
    """`method` is `pca`, `amuse` or `fastica`. Each run holds rows that follow one another."""
    rows = np.concatenate(runs)
    mean, scale = rows.mean(axis=0), rows.std(axis=0)
    scale[np.ptp(rows, axis=0) == 0] = 1.0
    standard = (rows - mean) / scale
    variances, axes = np.linalg.eigh(standard.T @ standard / len(rows))
    real = variances > _RANK_TOLERANCE
    unmixing = axes[:, real] / np.sqrt(variances[real])
    if method == "amuse":
        # The axes of the whitened steps also diagonalise the symmetric lag-one covariance.
        steps = np.concatenate([np.diff(run, axis=0) for run in runs]) / scale @ unmixing
        unmixing = unmixing @ np.linalg.eigh(steps.T @ steps)[1]
    elif method == "fastica":
        unmixing = unmixing @ _fastica_rotation(standard @ unmixing)
    mixing = np.linalg.pinv(unmixing)

    explained = (mixing**2).sum(axis=1)
    order = np.argsort(-explained)
    cumulative = np.cumsum(explained[order]) / explained.sum()
    dominant = params.components or int(np.searchsorted(cumulative, params.variance)) + 1
    dominant = max(min(dominant, len(order) - 1), 1)  # leave a residual
    return Components(mean, scale, unmixing[:, order], mixing[order], dominant)


def _fastica_rotation(white: Array) -> Array:
    from sklearn.decomposition import FastICA
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings():
        # Gaussian sources have no best rotation to converge on, and any serves.
        warnings.simplefilter("ignore", ConvergenceWarning)
        return FastICA(algorithm="deflation", whiten=False, random_state=0).fit(white).components_.T
