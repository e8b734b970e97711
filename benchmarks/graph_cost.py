"""The whole product, live and offline, beside a bare face mesh and the paper's design.

python benchmarks/soak_media.py $RMDD_DATA/data drive.mp4
python benchmarks/graph_cost.py drive.mp4 FOLDER

The rivals need the `train` extra, and Ultralytics the first time, to fill FOLDER.
"""

import argparse
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from command_cost import RMDD, Cost, cost_of

from rmdd_bringup.soak.stages import stages
from rmdd_cli.output import print_table
from rmdd_common import topics
from rmdd_common.tables import write_rows
from rmdd_drunk.simulation import simulate_cabin
from rmdd_io.bag_reader import Bag
from rmdd_io.media import Media


def sober_log(path: Path, seconds: int, trip: int) -> Path:
    """Simulated: no real log has all five channels."""
    table = simulate_cabin("sober", seconds, trip=trip)
    with path.open("w", newline="") as file:
        rows = np.column_stack([table.times_s, table.values]).tolist()
        write_rows(file, ("time_s", *table.channels), rows)
    return path


def print_costs(costs: dict[str, Cost], duration_s: float, live: bool) -> None:
    """Live, CPU is counted once running; offline, from start to exit."""
    percents = {
        name: sum(cost.steady_percent().values()) if live else 100 * cost.cpu_s / duration_s
        for name, cost in costs.items()
    }
    mesh, paper, _ = percents.values()
    print_table(
        ("Live" if live else "Offline", "CPU, % of a core", "× (a)", "× (b)", "Peak MiB", "Wall s"),
        (
            (name, share, share / mesh, share / paper, round(cost.peak_mib), cost.wall_s)
            for (name, cost), share in zip(costs.items(), percents.values(), strict=True)
        ),
    )
    print()


def print_nodes(live: Cost, bag: Path, duration_s: float) -> None:
    memory = {usage.name: usage.pss_mib for usage in live.samples[len(live.samples) // 2][1]}
    shares = live.steady_percent().items()
    print_table(("Process", "CPU %", "MiB"), ((n, share, round(memory[n])) for n, share in shares))
    print()
    timed = stages(bag, duration_s).items()
    print_table(
        ("Stage", "Hz", "95th percentile, ms"), ((n, s["rate_hz"], s["p95"]) for n, s in timed)
    )
    first_s = next(Bag(bag).messages(topics.FACE))[1]
    print(f"\nThe first face message came {first_s - live.started_s:.2f} s after the command.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path, help="30 fps, with speech")
    parser.add_argument("folder", type=Path, help="where the paper's YOLO26 exports are kept")
    args = parser.parse_args()
    with Media(args.video) as media:
        duration_s = media.stated_duration_s
    rival = (sys.executable, Path(__file__).with_name("graph_rivals.py"))
    with TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ.update(RMDD_HOME=name, OPENBLAS_NUM_THREADS="1")
        cost_of(*RMDD, "drunk", "calibrate", "--sensors", sober_log(scratch / "sober.csv", 900, 0))
        sensors = ("--sensors", sober_log(scratch / "trip.csv", int(duration_s) + 1, 1))
        for live in (False, True):
            given = (args.video, args.folder, *["--real-time"] * live)
            ours = ("run", "--record", scratch / "bag", "--input") if live else ("analyze",)
            costs = {
                "(a) a bare face mesh": cost_of(*rival, "mesh", *given),
                "(b) the paper's design": cost_of(*rival, "paper", *given),
                "(c) RMDD": cost_of(*RMDD, *ours, args.video, *sensors),
            }
            print_costs(costs, duration_s, live)
        print_nodes(costs["(c) RMDD"], scratch / "bag", duration_s)


if __name__ == "__main__":
    main()
