"""Leaves one participant out: each clip is judged with parameters chosen without its owner."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rmdd_eval.fusion.evidence import Evidence, Flags, Floats
from rmdd_eval.fusion.methods import THRESHOLD, Method
from rmdd_eval.fusion.search import Choice, Search
from rmdd_eval.fusion.study import PRIMARY, Clip, participants
from rmdd_fusion.params import FusionParams


@dataclass(frozen=True)
class HeldOut:
    folds: dict[str, Choice]
    """By the participant who was left out."""
    final: Choice
    """From all primary participants: for use, and for those who have no primary clips."""
    scores: Floats
    alerted: Flags

    def choice_for(self, clip: Clip) -> Choice:
        return self.folds.get(clip.subject, self.final)


def hold_out(
    method: Method, clips: Sequence[Clip], evidence: Evidence, configured: FusionParams
) -> HeldOut:
    search = Search(method, evidence, configured)
    primary = {place: clip for place, clip in enumerate(clips) if clip.role == PRIMARY}
    folds = {
        name: search.choose({i: clip for i, clip in primary.items() if clip.subject != name})
        for name in participants(list(primary.values()))
    }
    held = HeldOut(folds, search.choose(primary), np.zeros(len(clips)), np.zeros(len(clips), bool))
    subjects = np.array([clip.subject for clip in clips])
    for name, clip in {clip.subject: clip for clip in clips}.items():
        values, theirs = held.choice_for(clip).values, subjects == name
        own = evidence.narrowed(theirs[evidence.clips[evidence.recent[0]]])
        held.scores[theirs] = own.levels(values)[0]
        held.alerted[theirs] = held.scores[theirs] >= values[THRESHOLD]
    return held
