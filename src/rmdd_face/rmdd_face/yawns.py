"""Tells a yawn from speech and laughter: the mouth opens far, and stays open."""

from math import inf, isnan

from rmdd_common.readings import Event
from rmdd_common.timing import Stretch
from rmdd_face.measures import FaceMeasures

_GAP_S = 0.25
_MILD_S = 1.2  # no syllable lasts this long
_WIDE_MAR, _WIDE_S = 0.5, 0.7
_CLEAR_S = 1.5
_HOLD = 0.75  # of the threshold, once the mouth is open
_SYLLABLE = 0.5  # and below this, it has shut between two syllables
_APART_S = 5.0  # one yawn, broken by a passing hand, is not counted twice
_SMILE_WIDTH = 0.68
_PARTED_MAR = 0.2
_HAND_WITHIN_S, _HAND_S = 0.6, 3.0


class Yawns:
    def __init__(self) -> None:
        self.yawning = False
        """Perhaps only beginning to."""
        self.grimacing = False
        """Yawning or laughing, either of which narrows the eyes."""
        self._open = Stretch(_GAP_S)
        self._wide_s = 0.0
        self._parted_s = self._counted_s = -inf
        self._covered_s: float | None = None
        self._counted = False

    def update(
        self, measures: FaceMeasures, elapsed_s: float, threshold: float, ahead: bool
    ) -> bool:
        """Whether this frame adds one to the yawn rate. `ahead`: the head was last on the road."""
        time_s, ratio = measures.time_s, measures.mouth_aspect_ratio
        smiling = measures.mouth_width > _SMILE_WIDTH and ratio < _WIDE_MAR
        if isnan(ratio):
            self.yawning = not measures.fault and self._behind_hand(time_s, ahead)
        else:
            self._covered_s = None
            self._parted_s = time_s if ratio > _PARTED_MAR and not smiling else self._parted_s
            begun = self._open.start_s is not None
            self.yawning = ratio > threshold * (_HOLD if begun else 1) and not smiling
        self.grimacing = self.yawning or smiling
        self._open.update(time_s, self.yawning)
        if ratio < _SYLLABLE * threshold:
            self._open.reset()
        if self._open.start_s is None:
            self._wide_s, self._counted = 0.0, False
        self._wide_s += elapsed_s * (ratio > _WIDE_MAR)
        if self._counted or self._open.duration_s < _CLEAR_S or self._wide_s < _WIDE_S:
            return False
        self._counted = True
        if time_s - self._counted_s < _APART_S:
            return False
        self._counted_s = time_s
        return True

    def events(self) -> tuple[Event, ...]:
        return self._open.events("yawn", _WIDE_S if self._wide_s >= _WIDE_S else _MILD_S)

    def _behind_hand(self, time_s: float, ahead: bool) -> bool:
        """A mouth that opens and is then covered goes on yawning."""
        if self._covered_s is None:
            in_time = ahead and time_s - self._parted_s < _HAND_WITHIN_S
            self._covered_s = time_s if in_time else -inf
        return time_s - self._covered_s < _HAND_S
