"""The paper's Tables 3 to 6, for a study's own clips."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rmdd_eval.fusion.evidence import Evidence, Flags
from rmdd_eval.fusion.figures import figures, interval, resampled, roc_curve
from rmdd_eval.fusion.folds import HeldOut, hold_out
from rmdd_eval.fusion.methods import GRID, METHODS, RHO, THRESHOLD
from rmdd_eval.fusion.search import Choice
from rmdd_eval.fusion.study import PRIMARY, STRESS, SUPPLEMENTARY, Clip
from rmdd_fusion.params import FusionParams

VOICE_CAPS = (0.0, 0.2, 0.4, 0.6, 1.0)

_ABLATIONS = ("B", "F", "V", "BF", "BV", "FV", "BFV")
_BRANCH_OF = {"B": "behavior", "F": "face", "V": "voice"}


class Tables:
    """Table 6 and the folds are held out. Tables 3 and 5 use the configured parameters, untuned."""

    def __init__(self, clips: Sequence[Clip], evidence: Evidence, configured: FusionParams) -> None:
        self.held = {key: hold_out(m, clips, evidence, configured) for key, m in METHODS.items()}
        self._clips, self._evidence, self._configured = clips, evidence, configured.values()
        self._truth = np.array([clip.dangerous for clip in clips])
        self._subjects = np.array([clip.subject for clip in clips])
        self._roles = np.array([clip.role for clip in clips])
        self._primary = self._roles == PRIMARY

    def result(self) -> dict[str, Any]:
        complete = self.held["hrg_bfv"]
        return {
            **self._methods(),
            "folds": {name: _described(choice) for name, choice in complete.folds.items()},
            "chosen": _described(complete.final),
            "modalities": {letters: self._ablation(letters) for letters in _ABLATIONS},
            "windows": self._window_counts(),
            "participants": {
                name: self._by_method(self._primary & (self._subjects == name))
                for name in complete.folds
            },
            "voice_caps": {f"{cap:g}": self._capped(cap) for cap in VOICE_CAPS},
            "roles": {
                role: self._by_method(self._roles == role)
                for role in (STRESS, SUPPLEMENTARY)
                if role in self._roles
            },
            "clips": [
                {"path": clip.name, "subject": clip.subject, "role": clip.role}
                | {"b": int(clip.b), "f": int(clip.f), "v": int(clip.v)}
                | {"dangerous": clip.dangerous}
                | {"score": complete.scores[place].item()}
                | {"alerted": {key: held.alerted[place].item() for key, held in self.held.items()}}
                for place, clip in enumerate(self._clips)
            ],
        }

    def _methods(self) -> dict[str, Any]:
        methods: dict[str, Any] = {}
        draws = {}
        for key, held in self.held.items():
            truth, alerted, scores = self._outcome(held, self._primary)
            draws[key] = resampled(truth, alerted, scores, self._subjects[self._primary].tolist())
            methods[key] = figures(truth, alerted, scores) | {
                "intervals": {name: interval(values) for name, values in draws[key].items()},
                "roc": roc_curve(truth, scores),
            }
        name = "balanced_accuracy"
        gain = {
            name: methods["hrg_bfv"][name] - methods["legacy"][name],
            "interval": interval(draws["hrg_bfv"][name] - draws["legacy"][name]),
        }
        return {"methods": methods, "gain_over_legacy": gain}

    def _outcome(self, held: HeldOut, among: Flags) -> tuple[Any, Any, Any]:
        return self._truth[among], held.alerted[among], held.scores[among]

    def _by_method(self, among: Flags) -> dict[str, Any]:
        return {key: figures(*self._outcome(held, among)) for key, held in self.held.items()}

    def _fixed(self, evidence: Evidence, values: Mapping[str, Any], among: Flags) -> dict[str, Any]:
        scores = evidence.levels(values)[0, among]
        return figures(self._truth[among], scores >= values[THRESHOLD], scores)

    def _ablation(self, letters: str) -> dict[str, Any]:
        """As in the paper, a clip in which these branches were never available is left out."""
        evidence = self._evidence.only([_BRANCH_OF[letter] for letter in letters])
        heard = np.logical_or.reduce(list(evidence.available.values()))
        covered = self._primary & (evidence.per_clip(heard) > 0)
        coverage = {"coverage": float(covered.sum() / self._primary.sum())}
        return coverage | self._fixed(evidence, self._configured, covered)

    def _capped(self, cap: float) -> dict[str, Any]:
        return self._fixed(self._evidence, self._configured | {"voice_weight": cap}, self._primary)

    def _window_counts(self) -> dict[str, int]:
        """A window is boosted when its own fold's parameters let objects raise its evidence."""
        evidence, boosted = self._evidence, np.zeros(len(self._clips), int)
        for name, choice in self.held["hrg_bfv"].folds.items():
            raised = evidence.phone_evidence(choice.values)[0] > evidence.phone
            boosted += evidence.per_clip(raised) * (self._subjects == name)
        voiced = evidence.per_clip(evidence.available["voice"])
        counts = {
            "all": evidence.per_clip(evidence.clips >= 0),
            "voiced": voiced,
            "angry": evidence.per_clip(evidence.scores["voice"] > 0.5),
            "boosted": boosted,
            "clips_with_voice": voiced > 0,
        }
        return {name: int(values[self._primary].sum()) for name, values in counts.items()}


def _described(choice: Choice) -> dict[str, Any]:
    return {
        "object_balanced_accuracy": choice.object_balanced_accuracy,
        "parameters": {name: choice.values[name] for name in (RHO, *GRID)},
    }
