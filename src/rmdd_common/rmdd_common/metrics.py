"""Classification figures, as every evaluation reports them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

UNAVAILABLE = "unavailable"


def reliability(balanced_accuracy: float) -> float:
    """Chance-corrected reliability, ρ = max(0, 2 BA − 1)."""
    return max(0.0, 2 * balanced_accuracy - 1)


def classification(
    truth: Sequence[str], predicted: Sequence[str], labels: Sequence[str]
) -> dict[str, Any]:
    """Accuracy, balanced accuracy (UAR), macro-F1, figures by class and the confusion matrix.

    Means run over the classes that `truth` holds. A prediction outside `labels` is a miss, and
    falls in the matrix's last column, `unavailable`.
    """
    column = {label: index for index, label in enumerate(labels)}
    matrix = np.zeros((len(labels), len(labels) + 1), dtype=int)
    for actual, guess in zip(truth, predicted, strict=True):
        matrix[column[actual], column.get(guess, -1)] += 1
    hits, count, called = matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0)[:-1]
    recall, precision = hits / np.maximum(count, 1), hits / np.maximum(called, 1)
    f1 = 2 * hits / np.maximum(count + called, 1)
    return {
        "count": len(truth),
        "accuracy": float(hits.sum() / count.sum()),
        "balanced_accuracy": float(recall[count > 0].mean()),
        "macro_f1": float(f1[count > 0].mean()),
        "classes": {
            label: {"count": int(n), "precision": float(p), "recall": float(r), "f1": float(f)}
            for label, n, p, r, f in zip(labels, count, precision, recall, f1, strict=True)
        },
        "confusion": {
            "rows": list(labels),
            "columns": [*labels, UNAVAILABLE],
            "counts": matrix.tolist(),
        },
    }
