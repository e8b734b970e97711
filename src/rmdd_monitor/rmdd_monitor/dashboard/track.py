"""Stamped values to look up by time, kept on disk so that a long bag takes little memory."""

import os
import tempfile
from array import array
from bisect import bisect_right

from rmdd_common.errors import InputError


class Track:
    """The file has no name, and is gone when the process ends."""

    def __init__(self, max_age_s: float) -> None:
        self._max_age_s = max_age_s
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._times_s, self._ends = array("d"), array("q", [0])

    def append(self, time_s: float, data: bytes) -> None:
        """One that is out of order is dropped."""
        if not self._times_s or time_s >= self._times_s[-1]:
            try:
                written = os.pwrite(self._file.fileno(), data, self._ends[-1])
            except OSError:
                written = -1
            if written < len(data):
                raise InputError(f"{tempfile.gettempdir()}: no room for the bag; set TMPDIR")
            self._times_s.append(time_s)
            self._ends.append(self._ends[-1] + len(data))

    def at(self, time_s: float) -> bytes | None:
        """The latest value up to that time, unless it is stale by then."""
        index = bisect_right(self._times_s, time_s) - 1
        if index < 0 or time_s - self._times_s[index] > self._max_age_s:
            return None
        start, end = self._ends[index : index + 2]
        return os.pread(self._file.fileno(), end - start, start)

    def close(self) -> None:
        self._file.close()
