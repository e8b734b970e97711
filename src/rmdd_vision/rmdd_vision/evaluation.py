"""Scores the behaviour verdicts and the boxes against labelled images and clips."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import nan
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from rmdd_common.metrics import UNAVAILABLE, classification, reliability
from rmdd_common.readings import Detection
from rmdd_vision import boxes
from rmdd_vision.datasets import Sample
from rmdd_vision.labels import BEHAVIORS, GROUPS, OBJECTS, members, object_of
from rmdd_vision.observer import Observer
from rmdd_vision.verdict import Verdict

_SCORE = 0.5
_OVERLAPS = np.linspace(0.5, 0.95, 10)


@dataclass(frozen=True)
class Case:
    """One frame. The verdict's boxes are in shares of the picture, as the sample's are."""

    sample: Sample
    verdict: Verdict


def judge_all(samples: Sequence[Sample], observer: Observer) -> list[Case]:
    cases = []
    for sample in tqdm(samples, unit="file", disable=None):
        for picture in sample.pictures():
            verdict, (height, width) = observer.judge(picture), picture.shape[:2]
            objects = (
                replace(d, box=boxes.scaled(d.box, 1 / width, 1 / height)) for d in verdict.objects
            )
            cases.append(Case(sample, replace(verdict, objects=tuple(objects))))
    return cases


def behavior_figures(cases: Sequence[Case]) -> dict[str, Any]:
    """Unavailable is a miss. Where the labels only say `phone`, any use of one is right."""
    used = {case.sample.label for case in cases}
    coarse = {
        m: group for group in reversed(GROUPS) if group in used for m in (*members(group), group)
    }
    if "phone" in used:
        coarse |= dict.fromkeys(GROUPS, "phone")
    labels = list(dict.fromkeys(coarse.get(label, label) for label in BEHAVIORS))

    def truth(case: Case) -> str:
        return coarse.get(case.sample.label, case.sample.label)

    def guess(case: Case) -> str:
        return coarse.get(case.verdict.label, case.verdict.label) or UNAVAILABLE

    def in_top5(case: Case) -> bool:
        best = sorted(labels, key=case.verdict.chance, reverse=True)[:5]
        return not case.verdict.reason and truth(case) in best

    def summary(part: Sequence[Case]) -> dict[str, Any]:
        figures = classification([*map(truth, part)], [*map(guess, part)], labels)
        return {
            "top1": figures["accuracy"],
            "top5": float(np.mean([*map(in_top5, part)])),
            "available": float(np.mean([not case.verdict.reason for case in part])),
        } | figures

    def brief(part: Sequence[Case]) -> dict[str, Any]:
        return {name: value for name, value in summary(part).items() if not isinstance(value, dict)}

    def video(part: Sequence[Case]) -> dict[str, Any]:
        label, voted = (Counter(map(name, part)).most_common(1)[0][0] for name in (truth, guess))
        return brief(part) | {"label": label, "predicted": voted}

    videos = _grouped(cases, "video", video)
    right = [figures["label"] == figures["predicted"] for figures in videos.values()]
    return summary(cases) | {
        "video_accuracy": float(np.mean(right)) if right else nan,
        "subjects": _grouped(cases, "subject", brief),
        "videos": videos,
    }


def object_figures(cases: Sequence[Case]) -> dict[str, Any]:
    """Box figures need drawn boxes. ρ needs only labels: it is of "is one there?", at 0.5."""

    def summary(part: Sequence[Case]) -> dict[str, Any]:
        classes = {name: _presence(part, name) | _box_figures(part, name) for name in OBJECTS}
        drawn = [figures for figures in classes.values() if figures["boxes"]]
        means = {
            key: float(np.mean([figures[key] for figures in drawn])) if drawn else nan
            for key in ("precision", "recall", "map50", "map50_95")
        }
        return {"count": len(part), **means, "classes": classes}

    return summary(cases) | {
        "subjects": _grouped(cases, "subject", summary),
        "videos": _grouped(cases, "video", summary),
    }


def _grouped(
    cases: Sequence[Case], key: str, summary: Callable[[Sequence[Case]], dict[str, Any]]
) -> dict[str, dict[str, Any]]:
    groups = defaultdict(list)
    for case in cases:
        groups[getattr(case.sample, key)].append(case)
    return {name: summary(part) for name, part in sorted(groups.items()) if name}


def _drawn(case: Case, name: str) -> list[Detection]:
    return [item for item in case.sample.boxes or () if item.label == name]


def _presence(cases: Sequence[Case], name: str) -> dict[str, Any]:
    there = np.array([object_of(c.sample.label) == name or bool(_drawn(c, name)) for c in cases])
    seen = np.array([case.verdict.object_scores[name] >= _SCORE for case in cases])
    right = (seen == there) & [not case.verdict.reason for case in cases]
    found, quiet = (float(right[part].mean()) if part.any() else nan for part in (there, ~there))
    return {
        "present": int(there.sum()),
        "sensitivity": found,
        "specificity": quiet,
        "rho": nan if np.isnan(found + quiet) else reliability((found + quiet) / 2),
    }


def _box_figures(cases: Sequence[Case], name: str) -> dict[str, Any]:
    """Precision and recall at a score and an overlap of 0.5, and COCO's average precision."""
    count, scores, hits = 0, [], []
    for case in cases:
        drawn = _drawn(case, name)
        if case.sample.boxes is None or (object_of(case.sample.label) == name and not drawn):
            continue
        count += len(drawn)
        taken = np.zeros((len(_OVERLAPS), len(drawn) + 1), bool)
        for item in sorted(case.verdict.objects, key=lambda item: -item.score):
            if item.label == name:
                free = np.array([0, *(boxes.iou(item.box, true.box) for true in drawn)]) * ~taken
                hit = free.max(axis=1) >= _OVERLAPS
                taken[hit, free.argmax(axis=1)[hit]] = True
                scores.append(item.score)
                hits.append(hit)
    if not count:
        return {"boxes": 0, "precision": nan, "recall": nan, "map50": nan, "map50_95": nan}
    ranked = np.reshape(hits, (-1, len(_OVERLAPS)))[np.argsort(np.negative(scores), kind="stable")]
    called = sum(score >= _SCORE for score in scores)
    averages = [average_precision(column, count) for column in ranked.T]
    return {
        "boxes": count,
        "precision": float(ranked[:called, 0].sum() / max(called, 1)),
        "recall": float(ranked[:called, 0].sum() / count),
        "map50": averages[0],
        "map50_95": float(np.mean(averages)),
    }


def average_precision(hits: NDArray[np.bool_], count: int) -> float:
    """The best precision at or beyond each of 101 recalls, averaged. `hits` is ranked by score."""
    found = np.cumsum(hits)
    best = np.maximum.accumulate((found / np.arange(1, len(hits) + 1))[::-1])[::-1]
    return float(np.append(best, 0)[np.searchsorted(found / count, np.arange(101) / 100)].mean())
