"""Fits the ICA, Kantorovich distance and DEWMA chart to sober rows."""

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from rmdd_common.errors import InputError
from rmdd_drunk.components import Components, fit_components
from rmdd_drunk.dewma import Dewma
from rmdd_drunk.kantorovich import Array, MovingDistance, reference_of
from rmdd_drunk.limits import Scorer, allowance, held_out, kde_limit
from rmdd_drunk.model import Model, SoberAir
from rmdd_drunk.params import DrunkParams
from rmdd_drunk.rise import margin_of
from rmdd_drunk.sober import SoberRows
from rmdd_io.sensor_channels import ALCOHOL


class DistanceFit:
    """The sober reference of the monitored signals, and the distance from it."""

    def __init__(self, runs: Sequence[Array], parts: Components, params: DrunkParams) -> None:
        self.parts = parts
        self.order: Literal[1, 2] = 1 if params.distance == "w1" else 2
        on_sources = params.monitored == "sources"
        self.projection = parts.unmixing if on_sources else parts.residual_map()
        rows = np.concatenate(runs)
        self.reference = reference_of(parts.standardise(rows) @ self.projection, params.window)
        self.weights = np.ones(len(self.reference))
        if on_sources:
            # A slow source strays far from its reference even when sober, so it counts for less.
            self.weights /= self._costs(rows).mean(axis=0) * len(self.weights)

    def __call__(self, rows: Array) -> Array:
        return (self._costs(rows) @ self.weights) ** (1 / self.order)

    def _costs(self, rows: Array) -> Array:
        signals = self.parts.standardise(rows) @ self.projection
        return MovingDistance(self.reference, self.order).update(signals)


class Limits:
    """Sets limits on the statistics that `fit` gives, a column each."""

    def __init__(
        self, runs: Sequence[Array], fit: Callable[[Sequence[Array]], Scorer], params: DrunkParams
    ) -> None:
        self._alpha, self._allowance = params.alpha, 1.0
        if params.limit == "held_out":
            values = held_out(runs, fit)
            parts = fit_components(runs, "amuse", params)
            self._allowance = allowance(runs, parts.unmixing / parts.scale[:, None])
        else:
            values = fit(runs)(np.concatenate(runs))
        self._values = values.reshape(len(values), -1)

    def of(self, column: int, nu: float) -> tuple[float, float]:
        """The sober mean μ_0, and the limit of the DEWMA. With ν = 1 nothing is smoothed."""
        values = self._values[:, column]
        centre = float(values.mean())
        limit = kde_limit(Dewma(nu, centre).update(values), self._alpha)
        return centre, centre + self._allowance * (limit - centre)


def fit_model(sober: SoberRows, params: DrunkParams) -> Model:
    def fit(runs: Sequence[Array]) -> DistanceFit:
        return DistanceFit(runs, fit_components(runs, params.ica, params), params)

    whole = fit(sober.runs)
    if not whole.projection.any():
        raise InputError("one channel leaves no residuals to chart; use `--monitored sources`")
    centre, limit = Limits(sober.runs, fit, params).of(0, params.nu)
    air = None
    if ALCOHOL in sober.channels:
        index = sober.channels.index(ALCOHOL)
        air = SoberAir(float(whole.parts.mean[index]), float(whole.parts.scale[index]), params.rise)
        if params.limit == "held_out":
            # A cabin that was warming up while it was recorded must not blind the chart to a rise.
            shift = margin_of(air, air.level) / air.spread * whole.projection[index]
            visible = float(abs(shift) ** whole.order @ whole.weights) ** (1 / whole.order)
            limit = min(limit, max(visible, centre))
    return Model(
        channels=sober.channels,
        rows=sum(map(len, sober.runs)),
        mean=whole.parts.mean.tolist(),
        scale=whole.parts.scale.tolist(),
        mixing=whole.parts.mixing.tolist(),
        projection=whole.projection.tolist(),
        reference=whole.reference.tolist(),
        weights=whole.weights.tolist(),
        order=whole.order,
        nu=params.nu,
        centre=centre,
        limit=limit,
        air=air,
    )
