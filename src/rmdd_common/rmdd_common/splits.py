"""Splits that keep each person on one side."""

import hashlib
from collections.abc import Iterable


def subject_folds(subjects: Iterable[str], folds: int, seed: int = 0) -> list[set[str]]:
    """Deal the subjects into folds, in an order that only their names and the seed decide."""
    order = sorted(
        set(subjects), key=lambda name: hashlib.sha256(f"{seed}:{name}".encode()).digest()
    )
    return [set(order[fold::folds]) for fold in range(folds)]
