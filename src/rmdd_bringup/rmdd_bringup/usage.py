"""What a process and its descendants cost."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

_KIB_FIELD = re.compile(r"^(Pss\w*): +(\d+) kB", re.MULTILINE)


@dataclass(frozen=True)
class Usage:
    pid: int
    name: str
    cpu_s: float
    """Since it started, with that of its children that have ended."""
    pss_mib: float
    """Resident memory, with each shared page divided among those who share it."""
    data_mib: float
    """The part of that which is not mapped from files: the kernel cannot take it back."""


def tree_usage(pid: int) -> list[Usage]:
    """One for each living process, `pid` first. The sum of each figure is the tree's."""
    usages = []
    with suppress(psutil.NoSuchProcess):
        root = psutil.Process(pid)
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.NoSuchProcess, OSError, KeyError):  # it has just ended
                usages.append(_usage(process))
    return usages


def _usage(process: psutil.Process) -> Usage:
    times = process.cpu_times()
    cpu_s = times.user + times.system + times.children_user + times.children_system
    totals = Path(f"/proc/{process.pid}/smaps_rollup").read_text()
    mib = {name: int(kib) / 1024 for name, kib in _KIB_FIELD.findall(totals)}
    return Usage(process.pid, process.name(), cpu_s, mib["Pss"], mib["Pss"] - mib["Pss_File"])
