"""CPU time of the alcohol branch, streamed and in batch, beside the same chart on SciPy's distance.

python benchmarks/drunk_speed.py
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.stats import wasserstein_distance

from rmdd_cli.output import print_table
from rmdd_common.inputs import SensorRow
from rmdd_drunk.branch import AlcoholBranch
from rmdd_drunk.chart import score_table
from rmdd_drunk.model import Model, load_model
from rmdd_drunk.params import DrunkParams
from rmdd_drunk.simulation import simulate_cabin
from rmdd_io.sensor_table import SensorTable

STREAMED_ROWS = 10_000

# A fresh, small parent, since a child's peak memory starts from its parent's.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


def command(*words: str | Path) -> list[float]:
    """CPU seconds and peak MiB of `rmdd drunk`, start-up included."""
    line = [sys.executable, "-S", "-c", MEASURE, sys.executable, "-m", "rmdd_cli", "drunk"]
    return list(map(float, subprocess.check_output([*line, *map(os.fspath, words)]).split()))


def save(rows: int, path: Path) -> Path:
    table = simulate_cabin("sober", rows)
    values = np.column_stack([table.times_s, table.values])
    np.savetxt(path, values, "%.7g", ",", header=",".join(["time_s", *table.channels]), comments="")
    return path


def streamed_ms(path: Path, rows: list[SensorRow]) -> float:
    branch, start_s = AlcoholBranch(DrunkParams(model=str(path))), time.process_time()
    available = sum(branch.update(row).available for row in rows)
    assert available > 0.99 * len(rows)
    return 1e3 * (time.process_time() - start_s) / len(rows)


def scipy_ms(model: Model, table: SensorTable) -> float:
    """The distances alone, one call for each source and window."""
    signals = (table.columns(model.channels)[:1000] - model.mean) / model.scale @ model.projection
    window, references = len(model.reference[0]), [np.ravel(r) for r in model.reference]
    start_s = time.process_time()
    for end in range(window, len(signals)):
        for values, reference in zip(signals[end - window : end].T, references, strict=True):
            wasserstein_distance(values, reference)
    return 1e3 * (time.process_time() - start_s) / (len(signals) - window)


def main(folder: Path) -> None:
    path, costs = folder / "model.json", []
    for rows in (1_000_000, 100_000, 300):
        log = save(rows, folder / f"{rows}.csv")
        costs.append(("fit", rows, *command("fit", log, "--out", path)))
        costs.append(("score", rows, *command("score", path, log)))
    print_table(("Command", "Rows", "CPU s", "Peak MiB"), sorted(costs))

    model, table = load_model(path), simulate_cabin("alcohol", STREAMED_ROWS)
    start_s = time.process_time()
    score_table(model, table)
    batch_ms = 1e3 * (time.process_time() - start_s) / STREAMED_ROWS
    rows = list(table.rows())
    fewer = [SensorRow(row.time_s, {"alcohol": row.channels["alcohol"]}) for row in rows]
    print_table(
        ("A row", "CPU ms"),
        [
            ("streamed", streamed_ms(path, rows)),
            ("streamed, four channels lost", streamed_ms(path, fewer)),
            ("in batch", batch_ms),
            ("SciPy's distance alone", scipy_ms(model, table)),
        ],
    )


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        main(Path(name))
