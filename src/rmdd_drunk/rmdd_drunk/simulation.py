"""Simulated cabins, for tests and benchmarks. No person was measured for them."""

import numpy as np

from rmdd_drunk.kantorovich import Array
from rmdd_io.sensor_channels import CHANNELS
from rmdd_io.sensor_table import SensorTable

SCENES = ("sober", "hot", "aired", "tunnel", "drift", "alcohol")


def simulate_cabin(scene: str, rows: int, cabin: int = 0, trip: int = 0) -> SensorTable:
    """A row a second. The scene begins a third of the way in, and only alcohol is labelled 1.

    `cabin` seeds the sensor's level and noise, and `trip` everything else.
    """
    level, noise = np.random.default_rng(cabin).uniform([90, 0.01], [220, 0.06])
    random = np.random.default_rng([cabin, trip, SCENES.index(scene)])
    since_s = (np.arange(rows) - rows // 3).clip(0)

    def onset(lag_s: float) -> Array:
        return -np.expm1(-since_s / lag_s)

    def wander(spread: float, lag_s: float) -> Array:
        kernel = np.exp(-np.arange(6 * lag_s) / lag_s)
        shocks = random.standard_normal(rows + len(kernel) - 1)
        return spread * np.convolve(shocks, kernel / np.linalg.norm(kernel), "valid")

    heat_c, gas, flush_c = wander(0.6, 60), 1 + wander(noise, 20), wander(0.15, 30)
    pupil = np.full(rows, 0.4)
    if scene == "hot":
        heat_c += 18 * onset(60)
    elif scene == "aired":  # the window closes again half-way
        window = onset(5) * (since_s < rows // 3)
        heat_c, gas = heat_c - 9 * window, gas * (1 - 0.4 * window)
    elif scene == "tunnel":
        pupil, gas = pupil + 0.25 * onset(2), gas * (1 + 0.15 * onset(20))
    elif scene == "drift":
        gas *= 1 + 0.7 * since_s / max(since_s[-1], 1)
    elif scene == "alcohol":
        gas *= 1 + random.uniform(1.0, 3.5) * onset(4)
        flush_c, pupil = flush_c + 0.6 * onset(60), pupil + 0.05 * onset(60)
    jitter = random.laplace(size=(5, rows))
    values = [
        (level * (gas * (1 + 0.012 * heat_c) + noise / 2 * jitter[0])).round().clip(0, 1023),
        22 + heat_c + 0.05 * jitter[1],
        31 + 0.2 * heat_c + flush_c + 0.2 * jitter[2],
        35 + 0.08 * heat_c + flush_c + 0.1 * jitter[3],
        pupil + wander(0.02, 10) + 0.01 * jitter[4],
    ]
    labels = np.where((since_s > 0) & (scene == "alcohol"), "1", "0")
    times_s = np.arange(rows, dtype=float)
    return SensorTable(f"simulated {scene}", CHANNELS, np.column_stack(values), times_s, labels)
