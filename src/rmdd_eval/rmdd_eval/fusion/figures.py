"""Figures of a yes-or-no decision on clips. Leading axes hold candidates or resamples."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rmdd_eval.fusion.evidence import Flags, Floats

RESAMPLES = 2000


def decision_figures(tp: Any, fn: Any, fp: Any, tn: Any) -> dict[str, Floats]:
    """A figure that needs a class with no clips is NaN."""
    with np.errstate(invalid="ignore"):
        recall, specificity = tp / (tp + fn), tn / (tn + fp)
        macro_f1 = tp / (2 * tp + fn + fp) + tn / (2 * tn + fn + fp)
        return {
            "accuracy": (tp + tn) / (tp + fn + fp + tn),
            "recall": recall,
            "specificity": specificity,
            "balanced_accuracy": (recall + specificity) / 2,
            "macro_f1": np.where(np.isnan(recall + specificity), np.nan, macro_f1),
        }


def figures(truth: Flags, alerted: Flags, scores: Floats) -> dict[str, Any]:
    weighted = _weighted(truth, alerted, scores, np.ones((1, len(truth))))
    return {
        "clips": len(truth),
        "dangerous": int(truth.sum()),
        "missed": int((truth & ~alerted).sum()),
        "false_alarms": int((~truth & alerted).sum()),
        **{name: float(values[0]) for name, values in weighted.items()},
    }


def resampled(
    truth: Flags, alerted: Flags, scores: Floats, subjects: Sequence[str]
) -> dict[str, Floats]:
    """Each figure on participants drawn with replacement. The draws are the same at every call."""
    names, subject_of = np.unique(subjects, return_inverse=True)
    shares = np.full(len(names), 1 / len(names))
    draws = np.random.default_rng(0).multinomial(len(names), shares, RESAMPLES).astype(float)
    return _weighted(truth, alerted, scores, draws[:, subject_of])


def interval(values: Floats) -> list[float]:
    """The middle 95% of the resamples in which the figure exists."""
    known = values[~np.isnan(values)]
    return np.percentile(known, [2.5, 97.5]).tolist() if len(known) else [np.nan, np.nan]


def roc_curve(truth: Flags, scores: Floats) -> list[tuple[float, float]]:
    """The shares of safe and of dangerous clips that alert, as the threshold falls."""
    hits, alarms = (c[0] / c[0, -1] for c in _counts(truth, scores, np.ones((1, len(truth)))))
    return list(zip(alarms.tolist(), hits.tolist(), strict=True))


def _weighted(truth: Flags, alerted: Flags, scores: Floats, weights: Floats) -> dict[str, Floats]:
    cells = (truth & alerted, truth & ~alerted, ~truth & alerted, ~truth & ~alerted)
    hits, alarms = _counts(truth, scores, weights)
    called = np.maximum(hits + alarms, 1)[:, 1:]
    both = np.where(hits[:, -1] * alarms[:, -1] > 0, 1.0, np.nan)
    positives, negatives = hits[:, -1] * both, alarms[:, -1] * both
    area = (np.diff(alarms) * (hits[:, 1:] + hits[:, :-1]) / 2).sum(axis=1)
    return {
        **decision_figures(*(weights @ cell for cell in cells)),
        "roc_auc": area / (positives * negatives),
        "average_precision": (np.diff(hits) * hits[:, 1:] / called).sum(axis=1) / positives,
    }


def _counts(truth: Flags, scores: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The dangerous and the safe clips above all scores, and then at or above each one."""
    order = np.argsort(-scores, kind="stable")
    last_of_ties = np.flatnonzero(np.diff(scores[order], append=-1))
    hits, alarms = (
        np.pad((weights * side)[:, order].cumsum(axis=1)[:, last_of_ties], ((0, 0), (1, 0)))
        for side in (truth, ~truth)
    )
    return hits, alarms
