"""Every window of many clips as arrays, on which fusion's formulas judge many candidates at once.

A cause's risk never exceeds the overall risk, so a clip has a warning exactly when its overall
risk is confirmed. Notices do not count, and no speed mutes anything: staged clips are parked.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from rmdd_common.causes import BRANCHES
from rmdd_common.readings import score_of
from rmdd_common.windows import Window
from rmdd_fusion import formulas
from rmdd_fusion.risk import ObjectMemory

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indexes = NDArray[np.intp]
Candidates = Mapping[str, Any]
"""Fusion's parameters by name, each one value or an array with a value for each candidate."""

_BLOCK = 1 << 16  # values at a time, to stay in the processor's cache
_LAGS = range(3)
#: The sets of recent windows, by how far back they lie, that confirm the present one's crossing.
_CONFIRMING = [
    [lag for lag in _LAGS if history >> lag & 1]
    for history in range(1, 1 << len(_LAGS), 2)
    if formulas.confirmed(history)
]


@dataclass(frozen=True)
class Evidence:
    """The last axis of `scores` to `peaks` runs over windows, of which the first is a blank."""

    scores: Mapping[str, Floats]
    """By branch. Behaviour's leaves out its evidence, which the next two hold."""
    phone: Floats
    other_behavior: Floats
    available: Mapping[str, Flags]
    peaks: Floats
    """The phone detector's greatest confidence within each of `memories_s`."""
    memories_s: Floats
    clips: Indexes
    """The clip of each window, and -1 for the blank."""
    recent: Indexes
    """Each column is a window and the two before it, or the blank for those that are forgotten."""

    @classmethod
    def of(cls, clips: Iterable[Iterable[Window]], memories_s: Sequence[float]) -> Self:
        memories_s = sorted(memories_s)
        row = np.dtype((float, 2 * len(BRANCHES) + 2 + len(memories_s)))
        tables = [np.fromiter(_rows(windows, memories_s), row) for windows in clips]
        columns = iter(np.vstack([np.zeros(row.shape), *tables]).T.copy())
        scores = {branch: next(columns) for branch in BRANCHES}
        available = {branch: next(columns) > 0 for branch in BRANCHES}
        numbers = np.repeat(np.arange(-1, len(tables)), [1, *map(len, tables)])
        return cls(
            scores=scores,
            available=available,
            phone=next(columns),
            other_behavior=next(columns),
            peaks=np.array(list(columns)),
            memories_s=np.array(memories_s),
            clips=numbers,
            recent=_recent(available.values(), numbers),
        )

    def only(self, branches: Collection[str]) -> Self:
        """As if the other branches had never been available."""
        available = {name: flags & (name in branches) for name, flags in self.available.items()}
        return replace(
            self,
            scores={name: values * (name in branches) for name, values in self.scores.items()},
            phone=self.phone * ("behavior" in branches),
            other_behavior=self.other_behavior * ("behavior" in branches),
            available=available,
            recent=_recent(available.values(), self.clips),
        )

    def narrowed(self, columns: Flags) -> Self:
        """With only these columns of `recent`, and so only the clips that they belong to."""
        kept = np.union1d(0, self.recent[:, columns])
        return replace(
            self,
            scores={name: values[kept] for name, values in self.scores.items()},
            phone=self.phone[kept],
            other_behavior=self.other_behavior[kept],
            available={name: flags[kept] for name, flags in self.available.items()},
            peaks=self.peaks[:, kept],
            clips=self.clips[kept],
            recent=np.searchsorted(kept, self.recent[:, columns]),
        )

    def per_clip(self, values: Flags) -> Indexes:
        """In how many of each clip's windows a condition holds."""
        return np.bincount(self.clips[1:], values[1:]).astype(np.intp)

    def support(self, values: Candidates) -> Floats:
        """e_o."""
        peaks = self.peaks[np.searchsorted(self.memories_s, np.ravel(values["object_memory_s"]))]
        return formulas.object_support(peaks, _column(values["object_threshold"]))

    def phone_evidence(self, values: Candidates) -> Floats:
        """E_B of the phone, or the legacy rule's B'."""
        if values["rule"] == "legacy":
            return formulas.hard_gated(self.phone, self.support(values))
        names = ("phone_reliability", "behavior_threshold", "max_boost")
        rho, tau_b, lambda_max = (_column(values[name]) for name in names)
        return formulas.boosted(self.phone, self.support(values), rho, tau_b, lambda_max)

    def risk(self, values: Candidates) -> Floats:
        """Candidates × windows."""
        rest = self.scores["behavior"]
        if values["rule"] != "legacy":
            rest = np.maximum(rest, self.other_behavior)
        terms = (
            np.maximum(self.phone_evidence(values), rest)
            if branch == "behavior"
            else _column(values[f"{branch}_weight"]) * self.scores[branch]
            for branch in BRANCHES
        )
        return formulas.noisy_or(*terms)

    def confirmed_risk(self, values: Candidates) -> Floats:
        """For each column of `recent`, the highest τ_alert at which its window raises an alert."""
        risk = self.risk(values)
        lagged = [risk.take(windows, axis=1) for windows in self.recent]
        level = np.zeros_like(lagged[0])
        for first, *others in _CONFIRMING:
            least = lagged[first]
            for lag in others:
                least = np.minimum(least, lagged[lag])
            np.maximum(level, least, out=level)
        return level

    def levels(self, values: Candidates) -> Floats:
        """Candidates × clips: the highest τ_alert at which each clip has a warning."""
        varied = {name: column for name, column in values.items() if np.ndim(column)}
        count = max(map(len, varied.values()), default=1)
        step = max(_BLOCK // len(self.clips), 1)
        blocks = (
            {**values, **{name: column[at : at + step] for name, column in varied.items()}}
            for at in range(0, count, step)
        )
        return np.vstack([self.highest(self.confirmed_risk(block)) for block in blocks])

    def highest(self, confirmed_risk: Floats) -> Floats:
        """Each clip's greatest value."""
        starts = np.flatnonzero(np.diff(self.clips[self.recent[0]], prepend=-1))
        return np.maximum.reduceat(confirmed_risk, starts, axis=1)


def _column(values: Any) -> Floats:
    return np.reshape(values, (-1, 1))


def _rows(windows: Iterable[Window], memories_s: Sequence[float]) -> Iterable[list[float]]:
    memories = [ObjectMemory(memory_s) for memory_s in memories_s]
    for window in windows:
        seen = {reading.branch: reading for reading in window.readings if reading.available}
        scores = {branch: max(r.score, score_of(r.evidence)) for branch, r in seen.items()}
        behavior = seen.get("behavior")
        evidence = dict(behavior.evidence) if behavior else {}
        if behavior and behavior.score <= score_of(evidence):
            scores["behavior"] = 0.0
        for memory in memories:
            memory.add(window.time_s, behavior)
        yield [
            *(scores.get(branch, 0.0) for branch in BRANCHES),
            *(branch in seen for branch in BRANCHES),
            evidence.pop("phone", 0.0),
            score_of(evidence),
            *(memory.peak("phone") for memory in memories),
        ]


def _recent(available: Iterable[Flags], clips: Indexes) -> Indexes:
    heard = np.logical_or.reduce(list(available))
    present = np.arange(1, len(clips))
    earlier = [np.maximum(present - lag, 0) for lag in _LAGS]
    history = np.zeros_like(present)
    for windows in reversed(earlier):
        history = formulas.remember(history, 1, heard[windows] & (clips[windows] == clips[present]))
    return np.array([present, *(earlier[lag] * (history >> lag & 1) for lag in _LAGS[1:])])
