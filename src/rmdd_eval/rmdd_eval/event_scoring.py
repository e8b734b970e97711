"""The rule that scores one clip's events and warnings against its timed labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rmdd_common.causes import NOTICE
from rmdd_common.readings import Event
from rmdd_common.windows import Alert

COUNTS_FROM_S = {"eyes_closed": 1.0, "yawn": 2.0, "look_away": 2.5, "phone": 2.0}
WARN_WITHIN_S = {"eyes_closed": 2.0, "phone": 3.5, "look_away": 4.0}
_EXCUSES_FROM_S = {
    "eyes_closed": 0.75,
    "phone": 1.0,
    "look_away": 2.0,
    "face_hidden": 2.0,
    "unsure": 0.0,
}
_MATCH_S, _LABEL_ERROR_S, _AFTERMATH_S = 1.0, 0.5, 3.0


@dataclass(frozen=True)
class SpanScore:
    """A labelled span that counts. `delay_s` runs to its first warning, if there was one."""

    label: Event
    found: bool
    due: bool
    in_time: bool
    delay_s: float | None


@dataclass(frozen=True)
class ClipScore:
    spans: list[SpanScore]
    false_warnings: list[Alert]

    def faults(self) -> list[str]:
        faults = [f"false {a.cause} warning at {a.time_s:.1f} s" for a in self.false_warnings]
        for span in self.spans:
            where = f"{span.label.kind} at {span.label.start_s:.1f} s"
            if not span.found:
                faults.append(f"missed {where}")
            if span.due and not span.in_time:
                faults.append(f"no warning in time for {where}")
        return faults


def score_clip(
    labels: Sequence[Event], events: Sequence[Event], alerts: Sequence[Alert]
) -> ClipScore:
    warnings = [alert for alert in alerts if alert.level != NOTICE]
    yawns = sorted((label for label in labels if label.kind == "yawn"), key=lambda e: e.start_s)
    counted = [
        label
        for label in labels
        if _lasts(label, COUNTS_FROM_S)
        and not (label.kind == "eyes_closed" and any(_near(label, yawn, 0) for yawn in yawns))
    ]
    excuses = [label for label in labels if _lasts(label, _EXCUSES_FROM_S)] + yawns[1:]
    return ClipScore(
        [_score_span(label, events, warnings) for label in counted],
        [alert for alert in warnings if not any(_during(alert, label) for label in excuses)],
    )


def summary(scores: Sequence[ClipScore], duration_s: float) -> dict[str, Any]:
    """The figures of clips that last `duration_s` together."""
    spans = [span for score in scores for span in score.spans]
    false_warnings = sum(len(score.false_warnings) for score in scores)
    return {
        "false_warnings": false_warnings,
        "false_warnings_per_hour": 3600 * false_warnings / duration_s if duration_s else None,
        "duration_s": duration_s,
        **totals(spans),
        "kinds": {k: totals([s for s in spans if s.label.kind == k]) for k in COUNTS_FROM_S},
    }


def totals(spans: Sequence[SpanScore]) -> dict[str, Any]:
    delays_s = [span.delay_s for span in spans if span.due and span.delay_s is not None]
    found = sum(span.found for span in spans)
    return {
        "events": len(spans),
        "found": found,
        "recall": found / len(spans) if spans else None,
        "due_warnings": sum(span.due for span in spans),
        "warned_in_time": sum(span.in_time for span in spans),
        "mean_delay_s": sum(delays_s) / len(delays_s) if delays_s else None,
    }


def _score_span(label: Event, events: Sequence[Event], warnings: Sequence[Alert]) -> SpanScore:
    found = any(event.kind == label.kind and _near(label, event, _MATCH_S) for event in events)
    delay_s = min((a.time_s - label.start_s for a in warnings if _during(a, label)), default=None)
    due = _lasts(label, WARN_WITHIN_S)
    in_time = due and delay_s is not None and delay_s <= WARN_WITHIN_S[label.kind] + _LABEL_ERROR_S
    return SpanScore(label, found, due, in_time, delay_s)


def _lasts(label: Event, least_s: dict[str, float]) -> bool:
    return label.kind in least_s and round(label.end_s - label.start_s, 6) >= least_s[label.kind]


def _near(one: Event, other: Event, margin_s: float) -> bool:
    return one.start_s - margin_s < other.end_s and other.start_s < one.end_s + margin_s


def _during(alert: Alert, label: Event) -> bool:
    return label.start_s - _LABEL_ERROR_S <= alert.time_s <= label.end_s + _AFTERMATH_S
