"""CPU, memory, heat and restarts, from samples of a running graph."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, median
from typing import Any

import numpy as np

from rmdd_bringup.usage import Usage
from rmdd_common.computer import Vitals

_WARM_UP_SHARE = 1 / 6  # five minutes of thirty
_ENDS_SHARE = 1 / 30  # memory is compared over a minute at either end
_NODE = "rmdd_"


@dataclass(frozen=True)
class Sample:
    time_s: float
    processes: Sequence[Usage]
    system_cpu_percent: float
    vitals: Vitals

    @property
    def pss_mib(self) -> float:
        return sum(process.pss_mib for process in self.processes)

    @property
    def data_mib(self) -> float:
        return sum(process.data_mib for process in self.processes)

    @property
    def cpu_s(self) -> float:
        return sum(process.cpu_s for process in self.processes)


def spread(values: Sequence[float]) -> dict[str, float]:
    figures = (fmean(values), median(values), float(np.percentile(values, 95)), max(values))
    return {
        name: round(figure, 2)
        for name, figure in zip(("mean", "median", "p95", "max"), figures, strict=True)
    }


def summarise(samples: Sequence[Sample]) -> dict[str, Any]:
    """CPU is in percent of one core, and like growth is counted after the warm-up.

    Growth leaves out the libraries' pages: the kernel drops them at will, which could hide a leak.
    """
    steady = samples[int(len(samples) * _WARM_UP_SHARE) :]
    count = max(round(len(samples) * _ENDS_SHARE), 1)
    vitals = [sample.vitals for sample in samples]
    temperatures = [v.temperature_c for v in vitals if v.temperature_c is not None]
    known = [v.throttled or v.low_voltage for v in vitals if v.throttled is not None]
    return {
        "samples": len(samples),
        "warm_up_s": round(steady[0].time_s),
        "cpu_percent": spread(
            [100 * (b.cpu_s - a.cpu_s) / (b.time_s - a.time_s) for a, b in pairwise(steady)]
        ),
        "system_cpu_percent": spread([sample.system_cpu_percent for sample in steady]),
        "pss_mib": spread([sample.pss_mib for sample in samples]),
        "growth_mib": _growth([sample.data_mib for sample in steady], count),
        "temperature_c": spread(temperatures) if temperatures else None,
        "throttled": any(known) if known else None,
        "nodes": _by_node(samples, steady[0].time_s, count),
    }


def _growth(values: Sequence[float], count: int) -> float:
    return round(median(values[-count:]) - median(values[:count]), 2)


def _by_node(samples: Sequence[Sample], warm_s: float, count: int) -> dict[str, dict[str, float]]:
    seen: dict[str, list[tuple[float, Usage]]] = defaultdict(list)
    for sample in samples:
        for index, process in enumerate(sample.processes):
            if not index or process.name.startswith(_NODE):
                name = process.name.removeprefix(_NODE) if index else "supervisor"
                seen[name].append((sample.time_s, process))
    nodes = {}
    for name, history in seen.items():
        steady = [(time_s, usage) for time_s, usage in history if time_s >= warm_s] or history
        spent_s = sum(b.cpu_s - a.cpu_s for (_, a), (_, b) in pairwise(steady) if a.pid == b.pid)
        nodes[name] = {
            "cpu_percent": round(100 * spent_s / (steady[-1][0] - steady[0][0] or 1), 2),
            "pss_mib": round(median(usage.pss_mib for _, usage in steady), 1),
            "growth_mib": _growth([usage.data_mib for _, usage in steady], count),
            "restarts": len({usage.pid for _, usage in history}) - 1,
        }
    return nodes
