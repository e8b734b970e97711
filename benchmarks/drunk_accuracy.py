"""The alcohol chart on simulated cabins, on short autocorrelated records, and on a real drive.

python benchmarks/drunk_accuracy.py [DRIVE_LOG.csv]
"""

import sys
from pathlib import Path

import numpy as np
from scipy.signal import lfilter

from rmdd_cli.output import print_table
from rmdd_drunk.chart import score_table
from rmdd_drunk.fitting import fit_model
from rmdd_drunk.model import Model
from rmdd_drunk.params import DrunkParams
from rmdd_drunk.simulation import SCENES, simulate_cabin
from rmdd_drunk.sober import sober_rows
from rmdd_io.sensor_table import SensorTable, read_cabin_table

CABINS = range(100, 200)  # the tests use the first few
SEEDS = range(100, 130)


def fit(table: SensorTable, params: DrunkParams) -> Model:
    return fit_model(sober_rows([table], params.window), params)


def cabins() -> None:
    models = {c: fit(simulate_cabin("sober", 300, c, trip=1), DrunkParams()) for c in CABINS}
    rows = []
    for scene in SCENES:
        scored = [(m, *score_table(m, simulate_cabin(scene, 900, c))) for c, m in models.items()]
        over = [(statistics[301:] > model.limit).mean() for model, statistics, _ in scored]
        alarmed = [alarms[301:].mean() for *_, alarms in scored]
        worst = min(alarmed) if scene == "alcohol" else max(alarmed)
        rows.append((scene, np.mean(over), np.mean(alarmed), worst))
    print_table(("Simulated scene", "Over the limit", "Alarmed", "Worst cabin"), rows)


def short_records() -> None:
    rows = []
    for count, correlation in ((n, c) for n in (216, 1000) for c in (0.0, 0.8, 0.95, 0.99)):
        shares = []
        for seed in SEEDS:
            shocks = np.random.default_rng(seed).normal(size=(count + 3000, 5))
            parts = np.split(lfilter([1], [1, -correlation], shocks, axis=0)[1000:], [count])
            sober, fresh = (SensorTable("simulated", tuple("abcde"), part) for part in parts)
            models = (fit(sober, DrunkParams(limit=kind)) for kind in ("held_out", "in_sample"))
            shares.append([score_table(model, fresh)[1].mean() for model in models])
        rows.append((count, correlation, *np.mean(shares, axis=0)))
    print_table(("Sober rows", "Lag-one correlation", "False alarms", "In-sample limit"), rows)


def drive(path: Path) -> None:
    log, rows = read_cabin_table(path), []
    for count in (60, 150, 400, 1000):
        model = fit(log.part(np.arange(len(log.values)) < count), DrunkParams())
        edges = np.flatnonzero(np.diff(score_table(model, log)[1], prepend=False, append=False))
        rows.append((count, ", ".join(f"{a} to {b - 1}" for a, b in edges.reshape(-1, 2))))
    print_table(("Fitted on the first", "Rows alarmed"), rows)


if __name__ == "__main__":
    cabins()
    short_records()
    for name in sys.argv[1:]:
        drive(Path(name))
