"""What a process and its descendants cost."""

from contextlib import suppress
from dataclasses import dataclass

import psutil

_MIB = 1 << 20


@dataclass(frozen=True)
class Usage:
    pid: int
    name: str
    cpu_s: float
    """Since it started, with that of its children that have ended."""
    pss_mib: float
    """Resident memory, with each shared page divided among those who share it."""
    own_mib: float
    """The pages that no other process shares."""


def tree_usage(pid: int) -> list[Usage]:
    """One for each living process, `pid` first. The sum of each figure is the tree's."""
    usages = []
    with suppress(psutil.NoSuchProcess):
        root = psutil.Process(pid)
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                times, memory = process.cpu_times(), process.memory_full_info()
                cpu_s = times.user + times.system + times.children_user + times.children_system
                usages.append(
                    Usage(process.pid, process.name(), cpu_s, memory.pss / _MIB, memory.uss / _MIB)
                )
    return usages
