"""One window's risk: overall, and by cause."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from rmdd_common.causes import COMBINED, EVIDENCE_LEVELS
from rmdd_common.readings import Reading, score_of
from rmdd_fusion import formulas
from rmdd_fusion.params import FusionParams


@dataclass(frozen=True)
class Risk:
    overall: float
    causes: dict[str, float]
    contributions: dict[str, float]


class ObjectMemory:
    """The greatest recent detector confidence, by cause."""

    def __init__(self, memory_s: float) -> None:
        self._memory_s = memory_s
        self._seen: deque[tuple[float, Reading]] = deque()

    def add(self, time_s: float, behavior: Reading | None) -> None:
        if behavior is not None and behavior.available:
            self._seen.append((time_s, behavior))
        while self._seen and time_s - self._seen[0][0] > self._memory_s:
            self._seen.popleft()

    def peak(self, cause: str) -> float:
        return max((seen.support.get(cause, 0.0) for _, seen in self._seen), default=0.0)


class RiskModel:
    def __init__(self, params: FusionParams) -> None:
        self._params = params
        self._objects = ObjectMemory(params.object_memory_s)
        self._weights = {
            "behavior": 1.0,
            "face": params.face_weight,
            "voice": params.voice_weight,
            "alcohol": params.alcohol_weight,
        }

    def assess(self, time_s: float, readings: Sequence[Reading], muted: set[str]) -> Risk:
        available = {reading.branch: reading for reading in readings if reading.available}
        self._objects.add(time_s, available.get("behavior"))
        by_cause: dict[str, list[float]] = {}
        contributions: dict[str, float] = {}
        for branch, reading in available.items():
            evidence = self._evidence(reading, muted)
            for cause, value in evidence.items():
                by_cause.setdefault(cause, []).append(self._weights[branch] * value)
            # A score that its evidence does not explain (voice's, for one) stands as it is.
            bare = reading.score > score_of(reading.evidence) and COMBINED not in muted
            score = max(score_of(evidence), reading.score * bare)
            contributions[branch] = self._weights[branch] * score
        voice = contributions.get("voice", 0.0)
        return Risk(
            formulas.noisy_or(*contributions.values()),
            {cause: formulas.noisy_or(*terms, voice) for cause, terms in by_cause.items()},
            contributions,
        )

    def _evidence(self, reading: Reading, muted: set[str]) -> dict[str, float]:
        if reading.branch == "voice":
            return {}
        return {
            cause: self._with_objects(cause, value) if reading.branch == "behavior" else value
            for cause, value in reading.evidence.items()
            if cause in EVIDENCE_LEVELS and cause not in muted
        }

    def _with_objects(self, cause: str, e_b: float) -> float:
        params = self._params
        e_o = formulas.object_support(self._objects.peak(cause), params.object_threshold)
        if params.rule == "legacy":
            return formulas.hard_gated(e_b, e_o) if cause == "phone" else 0.0
        rho = params.reliability(cause)
        return formulas.boosted(e_b, e_o, rho, params.behavior_threshold, params.max_boost)
