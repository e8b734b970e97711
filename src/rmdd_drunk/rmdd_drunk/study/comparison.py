"""The paper's Table 2: every scheme's figures on labelled rows, under a stated split."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import nan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rmdd_common.errors import InputError
from rmdd_drunk.chart import rows_for, score_table
from rmdd_drunk.fitting import fit_model
from rmdd_drunk.params import DrunkParams
from rmdd_drunk.sober import drunk_rows, sober_rows
from rmdd_drunk.study.schemes import Trace, trace_schemes
from rmdd_io.sensor_channels import ALCOHOL
from rmdd_io.sensor_table import SensorTable

FIGURES = ("tpr", "fpr", "precision", "recall", "f1")

_TRAINING_SHARE = 0.6

Flags = NDArray[np.bool_]

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Comparison:
    name: str
    summary: dict[str, Any]
    traces: list[Trace]
    drunk: Flags


def compare_apart(
    sober: Sequence[SensorTable], tests: Sequence[SensorTable], params: DrunkParams
) -> list[Comparison]:
    """Train on some logs and test on others."""
    seen = any(np.array_equal(a.values, b.values, equal_nan=True) for a in sober for b in tests)
    name = "in_sample" if seen else "held_out"
    return [_compare(name, sober, tests, drunk_rows(tests), params, in_sample=seen)]


def compare_within(
    tables: Sequence[SensorTable], paper: DrunkParams, params: DrunkParams
) -> list[Comparison]:
    """The paper's split of labelled logs; then a held-out split, with its settings and with ours.

    The paper trains on all sober rows but one, so its false alarms are counted on training rows.
    """
    labels = drunk_rows(tables)
    if any(drunk.all() for drunk in labels) and len(tables) == 1:
        raise InputError(f"{tables[0].source}: no row is labelled sober; name some with --sober")

    def split(share: float) -> tuple[list[SensorTable], list[Flags]]:
        ranks = [np.cumsum(~drunk) for drunk in labels]
        chosen = [~d & (r < share * r[-1]) for d, r in zip(labels, ranks, strict=True)]
        parts = zip(tables, chosen, strict=True)
        return [replace(table.part(rows), labels=None) for table, rows in parts], chosen

    nearly_all, _ = split(1.0)
    early, chosen = split(_TRAINING_SHARE)
    later = [table.part(~rows) for table, rows in zip(tables, chosen, strict=True)]
    later_labels = [drunk[~rows] for drunk, rows in zip(labels, chosen, strict=True)]
    return [
        _compare("paper_in_sample", nearly_all, tables, labels, paper, in_sample=True),
        _compare("paper_held_out", early, later, later_labels, paper),
        _compare("held_out", early, later, later_labels, params),
    ]


def figures_of(alarms: Flags, drunk: Flags) -> dict[str, float]:
    """NaN where a figure is undefined."""

    def share(part: int, whole: int) -> float:
        return float(part / whole) if whole else nan

    hits = (alarms & drunk).sum()
    recall = share(hits, drunk.sum())
    false_rate = share((alarms & ~drunk).sum(), (~drunk).sum())
    f1 = share(2 * hits, alarms.sum() + drunk.sum())
    return dict(
        zip(FIGURES, (recall, false_rate, share(hits, alarms.sum()), recall, f1), strict=True)
    )


def _compare(
    name: str,
    training: Sequence[SensorTable],
    tests: Sequence[SensorTable],
    labels: Sequence[Flags],
    params: DrunkParams,
    in_sample: bool = False,
) -> Comparison:
    sober = sober_rows(training, params.window)
    if len(sober.channels) < 2:
        raise InputError(f"{training[0].source}: the schemes need two channels or more; add one")
    drunk = np.concatenate(labels)
    if np.diff(drunk).mean() > 0.1:
        _log.warning("the labels alternate; the schemes need rows in time order, not shuffled")
    rows = [rows_for(sober.channels, table) for table in tests]
    traces, components = trace_schemes(sober.runs, rows, params)
    last = np.split(traces[-1].values > traces[-1].limit, np.cumsum(list(map(len, rows)))[:-1])
    summary = {
        "name": name,
        "in_sample": in_sample,
        "training_rows": sum(map(len, sober.runs)),
        "sober_rows": int((~drunk).sum()),
        "drunk_rows": int(drunk.sum()),
        "settings": params.fitting_values(),
        "components": components,
        "schemes": {t.scheme: figures_of(t.values > t.limit, drunk) for t in traces},
        "files": {
            t.source: figures_of(*pair) for t, *pair in zip(tests, last, labels, strict=True)
        },
    }
    if ALCOHOL in sober.channels:
        model = fit_model(sober, params)
        alarms = np.concatenate([score_table(model, table)[1] for table in tests])
        summary["with_rise"] = figures_of(alarms, drunk)
    return Comparison(name, summary, traces, drunk)
