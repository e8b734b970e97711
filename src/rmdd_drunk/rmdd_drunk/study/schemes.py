"""The fourteen monitoring schemes: seven statistics, each with and without DEWMA."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rmdd_drunk.components import fit_components
from rmdd_drunk.dewma import Dewma
from rmdd_drunk.fitting import DistanceFit, Limits
from rmdd_drunk.gaps import GapFiller
from rmdd_drunk.kantorovich import Array
from rmdd_drunk.params import DrunkParams

STATISTICS = ("PCA-T2", "PCA-Q", "PCA-KD", "ICA-I2d", "ICA-I2e", "ICA-SPE", "ICA-KD")


@dataclass(frozen=True)
class Trace:
    """One scheme's control chart over the test logs, end to end."""

    scheme: str
    values: Array
    limit: float


class _Statistics:
    def __init__(self, runs: Sequence[Array], params: DrunkParams) -> None:
        self.pca = DistanceFit(runs, fit_components(runs, "pca", params), params)
        self.ica = DistanceFit(runs, fit_components(runs, params.ica, params), params)

    def __call__(self, rows: Array) -> Array:
        """A column for each of STATISTICS. T² is to PCA what I²d is to ICA, and Q is its SPE."""
        parts = self.pca.parts
        standard = parts.standardise(rows)
        GapFiller(parts.mixing).fill(standard)
        rows = standard * parts.scale + parts.mean
        t2, _, q, pca_distance = _four(self.pca, rows)
        return np.column_stack([t2, q, pca_distance, *_four(self.ica, rows)])


def trace_schemes(
    sober: Sequence[Array], tests: Sequence[Array], params: DrunkParams
) -> tuple[list[Trace], dict[str, int]]:
    """The charts in the paper's order, and the number of dominant components by method."""
    fitted = _Statistics(sober, params)
    limits = Limits(sober, lambda runs: _Statistics(runs, params), params)
    statistics = [fitted(rows) for rows in tests]
    traces = []
    for method in ("PCA", "ICA"):
        for suffix, nu in (("", 1.0), ("-DEWMA", params.nu)):
            for column, name in enumerate(STATISTICS):
                if name.startswith(method):
                    centre, limit = limits.of(column, nu)
                    smoothed = [Dewma(nu, centre).update(run[:, column]) for run in statistics]
                    traces.append(Trace(name + suffix, np.concatenate(smoothed), limit))
    return traces, {"pca": fitted.pca.parts.dominant, "ica": fitted.ica.parts.dominant}


def _four(fit: DistanceFit, rows: Array) -> tuple[Array, Array, Array, Array]:
    """Squared length of the dominant sources, the others and the residual; then the distance."""
    parts = fit.parts
    standard = parts.standardise(rows)
    dominant, excluded = np.split((standard @ parts.unmixing) ** 2, [parts.dominant], axis=1)
    residual = (standard @ parts.residual_map()) ** 2
    return dominant.sum(axis=1), excluded.sum(axis=1), residual.sum(axis=1), fit(rows)
