"""Control limits, from a statistic's values on sober rows."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr

from rmdd_drunk.kantorovich import Array

Scorer = Callable[[Array], Array]
"""From a run's rows to a statistic, or a row of statistics, for each."""

_MAX_BLOCKS = 24
_MIN_BLOCKS = 4
_MIN_BLOCK_ROWS = 60
_MAX_REFITTED_ROWS = 500_000
_MAX_KERNELS = 20_000
_DOUBT = 3.0  # empirical; benchmarks/drunk_accuracy.py shows the false alarms that it leaves


def held_out(runs: Sequence[Array], fit: Callable[[Sequence[Array]], Scorer]) -> Array:
    """Every row's statistic under a model that was fitted without the block around it.

    Neighbouring rows are alike, so leaving out single rows would hide nothing from the model.
    """
    rows = np.concatenate(runs)
    count = min(len(rows) // _MIN_BLOCK_ROWS, _MAX_REFITTED_ROWS // len(rows), _MAX_BLOCKS)
    edges = np.linspace(0, len(rows), max(count, _MIN_BLOCKS) + 1).astype(int)
    run_edges = np.cumsum([0, *map(len, runs)])
    statistics = []
    for start, end in pairwise(edges):
        pieces = pairwise(sorted({start, end, *run_edges}))
        others = [rows[a:b] for a, b in pieces if b <= start or a >= end]
        statistics.append(fit(others)(rows[start:end]))
    return np.concatenate(statistics)


def allowance(runs: Sequence[Array], unmixing: Array) -> float:
    """The factor that widens a limit for how little the model has seen.

    A source with lag-one correlation φ holds n (1 − φ) / (1 + φ) independent rows. `unmixing`
    turns a row into sources of unit variance.
    """
    steps = np.concatenate([np.diff(run, axis=0) for run in runs]) @ unmixing
    correlation = (1 - (steps**2).mean(axis=0) / 2).clip(0, 1 - 1e-9)
    independent = (len(steps) * (1 - correlation) / (1 + correlation)).clip(min=1)
    return float(1 + _DOUBT * (1 / independent).mean())


def kde_limit(values: Array, alpha: float) -> float:
    """The 1 − α quantile of a Gaussian kernel density, with Silverman's bandwidth."""
    values = np.sort(values)[:: -(1 + len(values) // _MAX_KERNELS)]
    width = 1.06 * values.std() * len(values) ** -0.2
    if not width > 1e-12 * values[0]:
        return float(values[0])
    bounds = values[-1] - 6 * width, values[0] + 6 * width
    return float(brentq(lambda limit: ndtr((values - limit) / width).mean() - alpha, *bounds))
