"""The CPU time and memory of one command, with all of its processes."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass

from rmdd_bringup.usage import Usage, tree_usage

RMDD = (sys.executable, "-m", "rmdd_cli")

_SAMPLE_PERIOD_S = 0.25


@dataclass(frozen=True)
class Cost:
    started_s: float
    """On the wall clock."""
    wall_s: float
    cpu_s: float
    samples: list[tuple[float, list[Usage]]]

    @property
    def peak_mib(self) -> float:
        return max((sum(u.pss_mib for u in usages) for _, usages in self.samples), default=0.0)

    def steady_percent(self) -> dict[str, float]:
        """Of one core, by process, with the first and last 15% of the run left out."""
        edge = len(self.samples) * 15 // 100
        (from_s, before), (to_s, after) = self.samples[edge], self.samples[-1 - edge]
        spent_s = {usage.pid: usage.cpu_s for usage in before}
        return {u.name: 100 * (u.cpu_s - spent_s[u.pid]) / (to_s - from_s) for u in after}


def cost_of(*command: object) -> Cost:
    started_s, samples = time.time(), []
    words = [str(word) for word in command]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            if not samples or time.time() - started_s - samples[-1][0] > _SAMPLE_PERIOD_S:
                samples.append((time.time() - started_s, tree_usage(process.pid)))
            time.sleep(0.01)
        _, status, usage = ended
    if status:
        sys.exit(f"failed: {' '.join(words)}")
    return Cost(started_s, time.time() - started_s, usage.ru_utime + usage.ru_stime, samples)
