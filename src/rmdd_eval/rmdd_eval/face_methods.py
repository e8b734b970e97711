"""`rmdd evaluate face`: M0 to M4 on alert and drowsy recordings, and the corruption test."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from rmdd_bringup.catalogue import provenance
from rmdd_common.errors import InputError
from rmdd_common.manifest import Item
from rmdd_common.metrics import classification
from rmdd_common.readings import FaceReading
from rmdd_common.settings import Settings
from rmdd_eval import face_recordings
from rmdd_eval.face_recordings import ALERT, DROWSY, LOW_VIGILANCE
from rmdd_face.measures import FaceMeasures
from rmdd_face.monitor import FaceMonitor
from rmdd_face.params import METHODS, FaceParams
from rmdd_fusion.params import FusionParams

#: The paper's section 5.2, on 24 people of UTA-RLDD. It gives no figures for M1.
PAPER = {
    "M0": {"balanced_accuracy": 0.5303, "false_positive_rate": 0.8769},
    "M2": {"balanced_accuracy": 0.7356, "false_positive_rate": 0.2438},
    "M3": {"balanced_accuracy": 0.7458, "false_positive_rate": 0.2113},
    "M4": {"balanced_accuracy": 0.7458, "false_positive_rate": 0.2113},
}
CORRUPT_S = 15.0
_CORRUPT_QUALITY, _CORRUPT_EAR, _PLAUSIBLE_EAR = 0.1, 1.4, 0.55
_PERCLOS_LIMITS = np.arange(0.005, 0.5, 0.005)

Recording = Sequence[FaceMeasures]
Figures = dict[str, float | None]


@dataclass(frozen=True)
class Score:
    figures: Figures
    curve: NDArray[np.float64] | None
    """The share of alert, then of drowsy seconds above each of the PERCLOS limits."""


@dataclass(frozen=True)
class Person:
    """`calibration` is the start of their first alert recording, and is never scored."""

    calibration: Recording
    recordings: list[tuple[str, Recording]]


def evaluate_face(source: Path, settings: Settings) -> dict[str, Any]:
    """A table for each set of features, since one's EAR cannot calibrate another's."""
    # The paper's variants judge fatigue, not single closures and looks.
    params = msgspec.structs.replace(settings.get(FaceParams), timed_causes=False)
    threshold = settings.get(FusionParams).alert_threshold
    subjects: dict[str, list[Item]] = defaultdict(list)
    for item in face_recordings.list_recordings(source):
        subjects[item.subject].append(item)
    if lacking := [s for s, items in subjects.items() if all(i.label != ALERT for i in items)]:
        raise InputError(f"{source}: {lacking[0]} has no alert recording to calibrate on; add one")
    scored: dict[str, dict[str, dict[str, Score]]] = defaultdict(lambda: defaultdict(dict))
    for subject, items in tqdm(subjects.items(), unit="person", disable=None, leave=False):
        for features, person in _people(items, params).items():
            for method in METHODS:
                variant = msgspec.structs.replace(params, method=method)
                scored[features][method][subject] = _score(person, variant, threshold)
    tables = []
    for features, methods in scored.items():
        people = {method: _with_fitted_limit(scores) for method, scores in methods.items()}
        means = {method: _mean(figures.values()) for method, figures in people.items()}
        tables.append({"features": features, "methods": means, "by_person": people})
    return {"tables": tables, "paper": PAPER, **provenance(settings)}


def _with_fitted_limit(scores: dict[str, Score]) -> dict[str, Figures]:
    """Adds each person's figures at the PERCLOS limit that is best for all the others."""
    curves = {subject: s.curve for subject, s in scores.items() if s.curve is not None}
    people = {subject: dict(score.figures) for subject, score in scores.items()}
    for subject, curve in curves.items():
        if others := [c[1] - c[0] for other, c in curves.items() if other != subject]:
            false, found = curve[:, np.mean(others, axis=0).argmax()].tolist()
            people[subject] |= {
                "fitted_balanced_accuracy": (1 - false + found) / 2,
                "fitted_false_positive_rate": false,
            }
    return people


def _people(items: list[Item], params: FaceParams) -> dict[str, Person]:
    grouped: dict[str, list[tuple[str, Recording]]] = defaultdict(list)
    for item in sorted(items, key=lambda item: item.label != ALERT):
        if face_recordings.is_video(item):
            features, rows = "video", face_recordings.measure_video(item.path, params)
        else:
            features, rows = face_recordings.read_features(item.path)
        if not grouped[features] and item.label != ALERT:
            raise InputError(f"{item.path}: no alert recording has its columns; add one")
        grouped[features].append((item.label, rows))
    people = {}
    for features, ((_, first), *others) in grouped.items():
        length_s = min(2 * params.calibration_s, (first[-1].time_s - first[0].time_s) / 2)
        cut = sum(row.time_s < first[0].time_s + length_s for row in first)
        people[features] = Person(first[:cut], [(ALERT, first[cut:]), *others])
    return people


def _score(person: Person, params: FaceParams, threshold: float) -> Score:
    calibrated = FaceMonitor(params)
    for row in person.calibration:
        calibrated.update(row)
    # Each recording starts from that calibration, once the window has forgotten it.
    start_s = max((row.time_s for row in person.calibration), default=0) + 2 * params.window_s
    recordings = [
        (label, [replace(row, time_s=row.time_s - rows[0].time_s + start_s) for row in rows])
        for label, rows in person.recordings
    ]
    seconds: dict[str, list[FaceReading]] = defaultdict(list)
    for label, rows in recordings:
        filling_s = min(params.window_s, (rows[-1].time_s - start_s) / 2)
        seconds[label] += _seconds(deepcopy(calibrated), rows, start_s + filling_s)
    labels = ALERT, DROWSY
    curve = None
    figures: Figures = {
        "balanced_accuracy": None,
        "macro_f1": None,
        "false_positive_rate": _share(seconds[ALERT], threshold),
        "drowsy_recall": _share(seconds[DROWSY], threshold),
        "low_vigilance_alert_rate": _share(seconds[LOW_VIGILANCE], threshold),
    }
    if all(seconds[label] for label in labels):
        truth = [label for label in labels for _ in seconds[label]]
        called = [labels[r.score >= threshold] for label in labels for r in seconds[label]]
        both = classification(truth, called, labels)
        figures |= {name: both[name] for name in ("balanced_accuracy", "macro_f1")}
        if params.reaches("M1"):
            perclos = ([r.perclos for r in seconds[label]] for label in labels)
            curve = np.array([np.greater.outer(p, _PERCLOS_LIMITS).mean(axis=0) for p in perclos])
    corrupted = _corrupted(calibrated, recordings[0][1], params.window_s, threshold)
    return Score(figures | corrupted, curve)


def _corrupted(monitor: FaceMonitor, rows: Recording, window_s: float, threshold: float) -> Figures:
    """Doubtful but plausible rows, with the eyes too wide, in the first part of an alert drive."""
    start_s = rows[0].time_s + min(window_s, (rows[-1].time_s - rows[0].time_s) / 4)
    end_s = start_s + CORRUPT_S
    block = [row for row in rows if start_s <= row.time_s < end_s]
    after = [row for row in rows if end_s <= row.time_s < end_s + window_s]
    for row in rows:
        if row.time_s < start_s:
            monitor.update(row)
    clean = _seconds(deepcopy(monitor), block + after, end_s)
    before = monitor.baseline.updates
    for row in block:
        ear = min(_CORRUPT_EAR * row.eye_aspect_ratio, _PLAUSIBLE_EAR)
        monitor.update(replace(row, quality=_CORRUPT_QUALITY, eye_aspect_ratio=ear))
    return {
        "invalid_updates": monitor.baseline.updates - before,
        "clean_alert_rate": _share(clean, threshold),
        "corrupted_alert_rate": _share(_seconds(monitor, after, end_s), threshold),
    }


def _seconds(monitor: FaceMonitor, rows: Recording, from_s: float) -> list[FaceReading]:
    """One reading for each second from `from_s`, so that no frame rate weighs more."""
    readings = map(monitor.update, rows)
    return list({int(r.time_s): r for r in readings if r.time_s >= from_s}.values())


def _share(readings: list[FaceReading], threshold: float) -> float | None:
    return fmean(reading.score >= threshold for reading in readings) if readings else None


def _mean(people: Iterable[Figures]) -> Figures:
    """Each person weighs the same; invalid updates are summed."""
    values: dict[str, list[float]] = defaultdict(list)
    for figures in people:
        for name, value in figures.items():
            values[name] += [] if value is None else [value]
    means = {name: fmean(known) if known else None for name, known in values.items()}
    return means | {"invalid_updates": sum(values["invalid_updates"])}
