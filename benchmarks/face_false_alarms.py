"""False warnings over eight simulated hours of an alert driver's face measures.

python benchmarks/face_false_alarms.py CLIPS [--hours 8] [--seed 0]

Each clip gives one driver: the frames in which nothing is labelled, as the real models measure
them. Stretches of those are replayed in random order, so that the levels, the noise and its runs
are real. Blinks, talk, laughter, glances and dropouts are scripted on top.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rmdd_cli.output import print_table
from rmdd_common.causes import NOTICE
from rmdd_common.manifest import read_manifest
from rmdd_common.readings import Event
from rmdd_common.trip import Trip
from rmdd_eval.events import read_labels
from rmdd_eval.face_recordings import measure_video
from rmdd_face.measures import FaceMeasures
from rmdd_face.monitor import FaceMonitor
from rmdd_face.params import FaceParams
from rmdd_fusion.params import FusionParams
from rmdd_fusion.replay import fuse

RATE_HZ = 15
FIELDS = [
    "quality",
    "eye_aspect_ratio",
    "shut_logit",
    "mouth_aspect_ratio",
    "mouth_width",
    "pitch_deg",
    "yaw_deg",
    "eye_yaw_deg",
    "found",
]
LEAST_CALM_S = 3.0
Columns = dict[str, NDArray[np.float64]]

#: How often each happens a minute, and its least and greatest length in seconds.
HABITS = {
    "talk": (0.5, 5, 40),
    "laugh": (0.2, 1, 4),
    "yawn": (0.04, 3, 6),
    "mirror": (4, 0.5, 1.6),
    "shoulder": (0.4, 0.7, 1.8),
    "junction": (0.3, 4, 7),
    "dials": (2, 0.4, 1.1),
    "dropout": (1.5, 0.1, 1.5),
}


def calm_frames(measures: list[FaceMeasures], labels: list[Event]) -> Columns | None:
    busy = [label for label in labels if label.kind not in ("talking", "other")]
    calm = [
        m for m in measures if not any(e.start_s - 0.3 < m.time_s < e.end_s + 0.3 for e in busy)
    ]
    if not calm or len(calm) / len(measures) * measures[-1].time_s < LEAST_CALM_S:
        return None
    times_s = np.array([m.time_s for m in calm])
    ticks_s = np.arange(0, times_s[-1], 1 / RATE_HZ)
    nearest = np.abs(ticks_s[:, None] - times_s).argmin(axis=1)
    nearest = nearest[np.abs(times_s[nearest] - ticks_s) < 0.06]
    return {name: np.array([getattr(m, name) for m in calm], float)[nearest] for name in FIELDS}


def drive(calm: Columns, seconds: float, random: np.random.Generator) -> Iterator[FaceMeasures]:
    count, length, block = round(seconds * RATE_HZ), len(calm["found"]), 2 * RATE_HZ
    starts = random.integers(0, max(length - block, 1), count // block + 1)
    rows = (starts[:, None] + np.arange(block)).ravel()[:count] % length
    columns = {name: values[rows] for name, values in calm.items()}
    rates = np.array([rate for rate, _, _ in HABITS.values()])
    time_s = 0.0
    while (time_s := time_s + 1 + random.exponential(60 / rates.sum() - 2.5)) < seconds:
        habit = str(random.choice(list(HABITS), p=rates / rates.sum()))
        length_s = random.uniform(*HABITS[habit][1:])
        act(habit, during(columns, time_s, length_s), random)
        time_s += 0 if habit == "talk" else length_s
    time_s = 0.0
    while (time_s := time_s + 0.4 + random.exponential(3.1)) < seconds:  # 17 blinks a minute
        shut_eyes(during(columns, time_s, min(random.gamma(5, 0.04), 0.5)), 5.0)
    for index, row in enumerate(zip(*(columns[name].tolist() for name in FIELDS), strict=True)):
        values = dict(zip(FIELDS, row, strict=True)) if row[-1] else {}
        yield FaceMeasures(index / RATE_HZ, **values)


def during(columns: Columns, start_s: float, length_s: float) -> Columns:
    span = slice(round(start_s * RATE_HZ), round((start_s + length_s) * RATE_HZ))
    return {name: values[span] for name, values in columns.items()}


def shut_eyes(span: Columns, logit: float) -> None:
    span["shut_logit"][:] = span["shut_logit"] * 0 + logit  # hidden eyes stay hidden
    span["eye_aspect_ratio"] *= 0.2


def act(habit: str, span: Columns, random: np.random.Generator) -> None:
    times_s = np.arange(len(span["found"])) / RATE_HZ
    swing = np.minimum(np.minimum(times_s, times_s[::-1]) / 0.2 + 0.3, 1)
    syllables = np.abs(np.sin(np.pi * random.uniform(2.5, 5) * times_s))
    if habit == "talk":
        span["mouth_aspect_ratio"][:] = 0.04 + syllables * random.uniform(0.05, 0.36, len(times_s))
    elif habit == "laugh":  # half the time, with eyes that the model takes for shut
        span["mouth_aspect_ratio"][:] = swing * (random.uniform(0.2, 0.4) + 0.12 * syllables)
        span["mouth_width"] += swing * random.uniform(0.08, 0.2)
        span["pitch_deg"] -= swing * random.uniform(0, 12)
        shut_eyes(span, random.uniform(-3, 3))
    elif habit == "yawn":
        span["mouth_aspect_ratio"][:] = swing * random.uniform(0.5, 0.9)
        shut_eyes(span, random.uniform(-2, 5))
    elif habit == "mirror":
        span["yaw_deg"] += swing * random.choice([-1, 1]) * random.uniform(20, 50)
    elif habit == "junction":  # left, right, left
        span["yaw_deg"] += random.uniform(35, 55) * np.sin(2 * np.pi * times_s / 3.2)
    elif habit == "dials":  # lowered lids can look shut
        span["pitch_deg"] += swing * random.uniform(4, 18)
        shut_eyes(span, random.uniform(-3, 3))
    else:
        span["found"][:] = 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, help="a folder with manifest.csv and events.csv")
    parser.add_argument("--hours", type=float, default=8)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    labels = read_labels(args.clips / "events.csv")
    calms = {
        item.path.stem: calm_frames(
            measure_video(item.path, FaceParams()), labels[item.path.resolve()]
        )
        for item in read_manifest(args.clips)
    }
    report({name: calm for name, calm in calms.items() if calm}, args.hours, args.seed)


def report(drivers: dict[str, Columns], hours: float, seed: int) -> None:
    seconds, random = 3600 * hours / len(drivers), np.random.default_rng(seed)
    rows = []
    for name, calm in drivers.items():
        readings, trip = map(FaceMonitor(FaceParams()).update, drive(calm, seconds, random)), Trip()
        for window in fuse(readings, FusionParams(), lambda: seconds):
            trip.add(window)
        causes = Counter(alert.cause for alert in trip.alerts if alert.level != NOTICE)
        rows.append((name, causes.total(), ", ".join(f"{n} {c}" for c, n in causes.items())))
    print_table(("Noise from", "False warnings", "Causes"), rows)
    total = sum(count for _, count, _ in rows)
    print(f"\n{total} in {hours:g} simulated hours, {total / hours:.2f} an hour")


if __name__ == "__main__":
    main()
