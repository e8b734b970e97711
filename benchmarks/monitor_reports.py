"""Times the commands on stored trips, over a simulated fleet's year.

python benchmarks/monitor_reports.py [--hours 1000] [--keep FOLDER]
"""

import argparse
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from rmdd_cli.output import print_table
from rmdd_common.causes import LEVEL_OF
from rmdd_monitor.store.transfer import export_json
from rmdd_monitor.trip_record import AlertSpan, BlindSpan, EventSpan, TripRecord

DRIVERS, VEHICLES = 8, 5
ALERTS_AN_HOUR = {
    "distraction": 1.6,
    "phone": 0.7,
    "drowsiness": 0.5,
    "microsleep": 0.25,
    "sleep": 0.02,
    "drinking": 0.3,
    "alcohol": 0.002,
}
EVENTS_AN_HOUR = BLIND_SPANS_AN_HOUR = 100
FILE_HOURS = 1000
YEAR_START = datetime(2026, 1, 1, tzinfo=UTC).timestamp()


def simulated_trips(hours: float) -> Iterator[TripRecord]:
    """Drivers who differ in their habits, tire at night, and improve over the year."""
    chance = random.Random(0)
    habits = [
        {cause: chance.lognormvariate(0, 0.7) for cause in ALERTS_AN_HOUR} for _ in range(DRIVERS)
    ]

    def times_s(per_hour: float, duration_s: float) -> Iterator[float]:
        time_s = 0.0
        while (time_s := time_s + chance.expovariate(per_hour / 3600)) < duration_s - 10:
            yield round(time_s, 3)

    while hours > 0:
        driver, vehicle, day = (chance.randrange(n) for n in (DRIVERS, VEHICLES, 365))
        hour, duration_s = chance.gauss(12, 5) % 24, 300 + chance.expovariate(1 / 2400)
        hours -= duration_s / 3600
        seen = chance.uniform(0.5, 0.8) if vehicle == 3 else chance.uniform(0.93, 1)
        trip = TripRecord(
            f"{chance.getrandbits(128):032x}",
            f"Driver {driver + 1}" if chance.random() > 0.02 else "",
            vehicle=f"Van {vehicle + 1}",
            started_at=YEAR_START + 86_400 * day + 3600 * hour,
            duration_s=duration_s,
            available_s={"face": seen * duration_s, "behavior": 0.99 * duration_s},
        )
        for cause, rate in ALERTS_AN_HOUR.items():
            tired = cause in ("drowsiness", "microsleep", "sleep") and hour < 6
            rate *= habits[driver][cause] * (4 if tired else 1) * (1.3 - day / 600)
            trip.alerts += [
                AlertSpan(f"{cause}@{t}", cause, LEVEL_OF[cause], t, t + 4)
                for t in times_s(rate, duration_s)
            ]
        trip.events = [
            EventSpan(chance.choice(("look_away", "look_away", "yawn", "radio")), t, t + 2)
            for t in times_s(EVENTS_AN_HOUR, duration_s)
        ]
        trip.blind = [
            BlindSpan("face", "no face in view", t, t + 2)
            for t in times_s(BLIND_SPANS_AN_HOUR, duration_s)
        ]
        yield trip


def timed(*words: object) -> tuple[float, float]:
    """Wall and CPU seconds of the whole command, Python's start included."""
    before, start_s = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    command = [sys.executable, "-m", "rmdd_cli", *map(str, words)]
    subprocess.run(command, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - start_s, sum(after[:2]) - sum(before[:2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=float, default=1000)
    parser.add_argument("--keep", type=Path, help="a new folder for the database and the pages")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(exist_ok=not args.keep)
        os.environ["RMDD_HOME"] = str(folder / "home")
        trips = list(simulated_trips(args.hours))
        count = round(args.hours / FILE_HOURS) or 1
        files = [folder / f"trips_{part}.json" for part in range(count)]
        for part, file in enumerate(files):
            file.write_bytes(export_json(trips[part::count]))
        alerts, events = (
            sum(len(getattr(t, name)) for t in trips) for name in ("alerts", "events")
        )
        print(f"{args.hours:g} hours: {len(trips)} trips, {alerts} alerts, {events} events\n")
        commands = {
            "trips import": ("trips", "import", *files),
            "trips import, again": ("trips", "import", *files),
            "report --fleet": ("report", "--fleet", "--out", folder / "fleet.html"),
            "report --driver": ("report", "--driver", "Driver 2", "--out", folder / "driver.html"),
            "report --trip": ("report", "--trip", "last", "--out", folder / "trip.html"),
            "trips export": ("trips", "export", "--vehicle", "Van 1", "--out", folder / "out.json"),
            "drivers list": ("drivers", "list"),
            "drivers forget": ("drivers", "forget", "Driver 8", "--yes"),
        }
        rows = [(name, *timed(*words)) for name, words in commands.items()]
        print_table(("command", "wall s", "CPU s"), rows)


if __name__ == "__main__":
    main()
