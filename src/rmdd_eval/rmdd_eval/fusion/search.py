"""The constrained search for one method's parameters, on development participants alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from rmdd_common.metrics import reliability
from rmdd_eval.fusion.evidence import Candidates, Evidence, Flags, Floats, Indexes
from rmdd_eval.fusion.figures import decision_figures
from rmdd_eval.fusion.methods import GRID, RHO, THRESHOLD, Method
from rmdd_eval.fusion.study import Clip
from rmdd_fusion.params import FusionParams

_CRITERIA = ("balanced_accuracy", "macro_f1", "specificity")
_TIE = 1e-9


@dataclass(frozen=True)
class Choice:
    values: dict[str, Any]
    """All of fusion's parameters."""
    object_balanced_accuracy: float
    """BA_o; NaN where the method has no use for it, or the clips do not show it."""


def options(name: str, configured: FusionParams) -> list[float]:
    return sorted({*GRID[name], getattr(configured, name)})


class Search:
    """It holds no labels: `choose` is given those of one fold's development clips."""

    def __init__(self, method: Method, evidence: Evidence, configured: FusionParams) -> None:
        self._method = method
        self._anchor = configured.values() | dict(method.fixed)
        axes = {
            name: options(name, configured) if name in method.tuned else [self._anchor[name]]
            for name in GRID
        }
        self._thresholds = np.array(axes.pop(THRESHOLD))
        self._candidates = self._anchor | _combinations(axes)

        values = {name: self._candidates[name][:, None] for name in axes}
        values[THRESHOLD] = self._thresholds[None]
        ceiling = np.minimum(values["face_weight"], self._anchor["alcohol_weight"])
        self._allowed = (values["voice_weight"] < values[THRESHOLD]) & (
            values[THRESHOLD] <= ceiling
        )
        self._distance = sum(
            ((values[name] - self._anchor[name]) / np.ptp(GRID[name])) ** 2 for name in GRID
        )

        objects = _combinations({k: axes[k] for k in ("object_threshold", "object_memory_s")})
        self._windows = evidence.per_clip(evidence.clips >= 0)
        self._supported = np.array([evidence.per_clip(e > 0) for e in evidence.support(objects)])
        self._evidence = _deciding(evidence, self._anchor, axes, self._thresholds)
        self._levels = None if method.estimates_rho else self._evidence.levels(self._candidates)

    def choose(self, development: Mapping[int, Clip]) -> Choice:
        """`development` is keyed by each clip's place in the evidence."""
        places = np.array(list(development))
        clips = list(development.values())
        candidates, levels = dict(self._candidates), self._levels
        accuracy = np.full(len(self._supported), np.nan)
        repeats = len(self._allowed) // len(accuracy)  # the object's parameters vary slowest
        if levels is None:
            staged = np.array([clip.b for clip in clips])
            subjects = np.unique([clip.subject for clip in clips], return_inverse=True)[1]
            accuracy = object_balanced_accuracy(
                self._supported[:, places], self._windows[places], staged, subjects
            )
            rho = [reliability(value) for value in np.nan_to_num(accuracy).tolist()]
            candidates[RHO] = np.repeat(rho, repeats)
            levels = self._evidence.levels(candidates)

        row, column = self._best(levels[:, places], np.array([clip.dangerous for clip in clips]))
        values = {k: v[row].item() if np.ndim(v) else v for k, v in candidates.items()}
        values[THRESHOLD] = self._thresholds[column].item()
        return Choice(values, accuracy[row // repeats].item())

    def _best(self, levels: Floats, truth: Flags) -> tuple[int, int]:
        best = self._allowed.copy()
        if truth.any() and not truth.all():  # on one class, always or never alerting would win
            alerted = levels[:, None] >= self._thresholds[:, None]
            tp, fp = alerted[..., truth].sum(axis=2), alerted[..., ~truth].sum(axis=2)
            scores = decision_figures(tp, truth.sum() - tp, fp, (~truth).sum() - fp)
            for name in _CRITERIA:
                best &= scores[name] >= scores[name][best].max() - _TIE
        return divmod(int(np.where(best, self._distance, np.inf).argmin()), best.shape[1])


def object_balanced_accuracy(
    supported: Indexes, windows: Indexes, staged: Flags, subjects: Indexes
) -> Floats:
    """BA_o: how well e_o > 0 tells the windows of B = 1 clips from those of B = 0 clips.

    Each rate is a mean over the participants who have such clips, so that all weigh the same.
    """
    rates = []
    for side in (staged, ~staged):
        owners = [side & (subjects == subject) for subject in np.unique(subjects[side])]
        if not owners:
            return np.full(len(supported), np.nan)
        rates.append(np.mean([supported[:, o].sum(axis=1) / windows[o].sum() for o in owners], 0))
    return (rates[0] + 1 - rates[1]) / 2


def _combinations(axes: Mapping[str, list[float]]) -> dict[str, Floats]:
    return dict(zip(axes, np.array(list(product(*axes.values()))).T, strict=True))


def _deciding(
    evidence: Evidence, anchor: Candidates, axes: Mapping[str, list[float]], thresholds: Floats
) -> Evidence:
    """Only the windows that can decide a clip for some candidate, which are few.

    Objects can only add. So for each pair of weights, a clip's level is at least its floor, with
    the least help from objects, and a window matters if the most help lifts it past a threshold
    that the floor does not reach.
    """
    rising, falling = ("object_memory_s", "max_boost"), ("object_threshold", "behavior_threshold")
    least = {k: min(axes[k]) for k in rising} | {k: max(axes[k]) for k in falling}
    most = {k: max(axes[k]) for k in rising} | {k: min(axes[k]) for k in falling}
    clips = evidence.clips[evidence.recent[0]]
    keep = np.zeros(len(clips), bool)
    for face, voice in product(axes["face_weight"], axes["voice_weight"]):
        values = {**anchor, "face_weight": face, "voice_weight": voice}
        low = evidence.confirmed_risk(values | least | {RHO: 0.0})
        high = evidence.confirmed_risk(values | most | {RHO: 1.0})
        floor = evidence.highest(low)[0, clips]
        keep |= thresholds.searchsorted(high[0], "right") > thresholds.searchsorted(floor, "right")
        at_floor = np.flatnonzero(low[0] == floor)
        keep[at_floor[np.unique(clips[at_floor], return_index=True)[1]]] = True
    return evidence.narrowed(keep)
