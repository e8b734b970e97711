"""Verdicts over time, as evidence by cause and as events."""

from rmdd_common.readings import Event
from rmdd_common.timing import Stretch, ramp
from rmdd_vision.params import VisionParams
from rmdd_vision.verdict import Verdict

#: The cause for which each kind of event is evidence.
_CAUSES = {
    "phone": "phone",
    "drinking": "drinking",
    "smoking": "smoking",
    "reaching_behind": "distraction",
    "radio": "",
    "talking_to_passenger": "",
}
_GAP_S = 0.8
_STALL_S = 1.5  # nothing is known of a longer wait between two frames
_KEEP = 0.7  # the share of the threshold at which an act that is under way goes on
_SMOKING_POWER = 0.5  # 0.5 becomes 0.71: in a dim cab, teeth and glints pass for a cigarette
_EVENT_SHARE = 0.6  # of hold_s
_RAMP_S = (-0.35, 0.2)  # around hold_s, where evidence then passes fusion's 0.65


class _Act:
    """How long one behaviour has been seen. Lapses count against it, so flicker adds nothing."""

    def __init__(self) -> None:
        self.stretch = Stretch(_GAP_S)
        self.seen_s = 0.0
        self.reported = False

    def update(self, time_s: float, elapsed_s: float, seen: bool) -> None:
        if elapsed_s > _STALL_S:
            self.stretch.reset()
        under_way = self.stretch.start_s is not None
        self.stretch.update(time_s, seen)
        if under_way and self.stretch.start_s is not None:
            self.seen_s = max(self.seen_s + (elapsed_s if seen else -elapsed_s), 0.0)
            if not self.seen_s and not self.reported:
                self.stretch.reset()
        else:
            self.seen_s, self.reported = 0.0, False


class Evidence:
    def __init__(self, params: VisionParams) -> None:
        self._params = params
        self._acts = {kind: _Act() for kind in _CAUSES}
        self._time_s: float | None = None

    def update(self, time_s: float, verdict: Verdict) -> tuple[dict[str, float], tuple[Event, ...]]:
        params = self._params
        elapsed_s = 0.0 if self._time_s is None else time_s - self._time_s
        self._time_s = time_s
        evidence: dict[str, float] = {}
        events: tuple[Event, ...] = ()
        for kind, act in self._acts.items():
            chance = verdict.chance(kind)
            keep = _KEEP if act.seen_s > params.hold_s / 4 else 1
            threshold = params.threshold ** (_SMOKING_POWER if kind == "smoking" else 1)
            act.update(time_s, elapsed_s, chance >= keep * threshold)
            act.reported |= act.seen_s >= _EVENT_SHARE * params.hold_s
            if act.reported:
                events += act.stretch.events(kind, 0)
            if cause := _CAUSES[kind]:
                timed = ramp(act.seen_s - params.hold_s, *_RAMP_S)
                evidence[cause] = timed if params.timed else chance
        return evidence, events
