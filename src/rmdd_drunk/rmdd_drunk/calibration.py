"""Learns a vehicle's sober baseline, and refuses a recording that would make a poor one."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rmdd_common.errors import InputError
from rmdd_drunk.fitting import fit_model
from rmdd_drunk.model import Model
from rmdd_drunk.params import DrunkParams
from rmdd_drunk.rise import dropout_level
from rmdd_drunk.sober import sober_rows
from rmdd_io.sensor_channels import ALCOHOL
from rmdd_io.sensor_table import SensorTable

MIN_DURATION_S = 120.0

_STRETCHES = 6
_MAX_WANDER = 0.25
_MAX_PEAK = 0.5


def calibrate(table: SensorTable, params: DrunkParams) -> Model:
    _check_air(table)
    return fit_model(sober_rows([table], params.window), params)


def _check_air(table: SensorTable) -> None:
    alcohol = table.columns([ALCOHOL])[:, 0]
    times_s, alcohol = table.times_s[np.isfinite(alcohol)], alcohol[np.isfinite(alcohol)]
    if len(alcohol) < 2 * _STRETCHES:
        raise InputError(
            f"{table.source}: too short, with {len(alcohol)} values of the MQ-3; "
            f"check its cable, and record {MIN_DURATION_S:.0f} s or more"
        )
    duration_s = len(alcohol) * np.diff(times_s).clip(max=10).mean()
    if duration_s < 0.95 * MIN_DURATION_S:
        raise InputError(
            f"{table.source}: {duration_s:.0f} s is too short; record {MIN_DURATION_S:.0f} s"
        )
    level = float(np.median(alcohol))
    noise = float(np.quantile(abs(np.diff(alcohol)), 0.75)) / 1.63  # σ, were it Gaussian
    smooth = np.median(sliding_window_view(alcohol, 3), axis=1)
    lost = alcohol < dropout_level(level, noise)
    wander = np.ptp([np.median(part) for part in np.array_split(alcohol, _STRETCHES)])
    if smooth.max() - level > max(_MAX_PEAK * abs(level), 5 * noise):
        fault = f"rose from {level:.4g} to {smooth.max():.4g}"
    elif wander > max(_MAX_WANDER * abs(level), 2 * noise):
        fault = f"drifted by {wander:.4g} around {level:.4g}"
    elif lost.mean() > 0.05:
        fault = f"dropped to zero in {lost.sum()} rows"
    else:
        return
    raise InputError(
        f"{table.source}: too unsteady: the MQ-3 {fault}; "
        "let it warm up for ten minutes, air the cabin, and try again"
    )
