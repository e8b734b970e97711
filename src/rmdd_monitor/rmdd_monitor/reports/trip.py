"""A trip's report: its timeline, its alerts, and when each branch was blind."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from math import nan
from pathlib import Path

from rmdd_common.causes import BRANCHES, CRITICAL, LEVELS, NOTICE, WARNING
from rmdd_monitor import page
from rmdd_monitor.plots import Lane, Points, timeline_plot
from rmdd_monitor.trip_record import AlertSpan, BlindSpan, EventSpan, TripRecord
from rmdd_monitor.wording import (
    SYMBOLS,
    clock_text,
    counted,
    duration_text,
    share_text,
    title_of,
)

_LONGEST_SPANS = 3


@dataclass(frozen=True)
class Trace:
    """What a bag holds beyond the stored record."""

    source: str = ""
    risk: Points = ()
    threshold: float = nan
    added: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """By alert id, what each branch added to the risk as the alert began."""


def write_trip_page(out: Path, trip: TripRecord, trace: Trace | None = None) -> None:
    trace = trace or Trace()
    when = f"{trip.start:%A %-d %B %Y, %H:%M}" if trip.started_at else ""
    about = [when, trace.source] if trace.source else [when, trip.driver or "Unassigned"]
    subtitle = " · ".join(filter(None, [*about, trip.vehicle]))
    parts = [_tiles(trip), _timeline(trip, trace), _alerts(trip, trace), _blindness(trip)]
    page.write_page(out, "Trip report", subtitle, parts)


def _tiles(trip: TripRecord) -> str:
    def tile(label: str, level: str) -> tuple[str, str, str]:
        causes = Counter(a.cause for a in trip.alerts if a.level == level and not a.is_false)
        named = ", ".join(title_of(cause).lower() for cause, _ in causes.most_common(2))
        count = str(causes.total())
        return label, page.stressed(f"{SYMBOLS[level]} {count}", level) if causes else count, named

    unseen = f"face unseen for {duration_text(trip.blind_s())}"
    return page.tiles(
        ("Length", duration_text(trip.duration_s), counted(len(trip.events), "event")),
        tile("Critical alerts", CRITICAL),
        tile("Warnings", WARNING),
        tile("Notices", NOTICE),
        ("Blind time", share_text(trip.blind_share()), unseen),
    )


def _timeline(trip: TripRecord, trace: Trace) -> str:
    alerts = sorted(trip.alerts, key=lambda alert: -LEVELS.index(alert.level))
    groups = {
        "Alerts": _lanes(
            ("Marked false", "c4", a, title_of(a.cause))
            if a.is_false
            else (f"{title_of(a.cause)} {SYMBOLS[a.level]}", a.level, a, a.detail)
            for a in alerts
        ),
        "Events": _lanes((title_of(event.kind), "c5", event, "") for event in trip.events),
        "Blind": _lanes(
            (title_of(branch), "c4", span, span.reason)
            for branch in BRANCHES
            for span in trip.blind
            if span.branch == branch
        ),
    }
    plot = timeline_plot(trip.duration_s, groups, trace.risk, trace.threshold)
    note = "Events are what the driver did; alerts are what the monitor sounded for."
    return page.section("Timeline", note, plot)


def _lanes(
    entries: Iterable[tuple[str, str, AlertSpan | EventSpan | BlindSpan, str]],
) -> list[Lane]:
    spans = defaultdict(list)
    for label, colour, span, remark in entries:
        tip = f"{clock_text(span.start_s)}, {duration_text(span.end_s - span.start_s)} {remark}"
        spans[label, colour].append((span.start_s, span.end_s, tip))
    return [Lane(label, colour, marks) for (label, colour), marks in spans.items()]


def _alerts(trip: TripRecord, trace: Trace) -> str:
    if not trip.alerts:
        return page.section("Alerts", "", page.paragraph("There were no alerts."))

    def remarks(alert: AlertSpan) -> str:
        terms = trace.added.get(alert.id, {}).items()
        added = ", ".join(f"{title_of(b).lower()} {v:.2f}" for b, v in terms if v >= 0.005)
        said = alert.detail or (added and f"Evidence: {added}")
        return "; ".join(filter(None, ["Marked false" * alert.is_false, said]))

    rows = [
        (
            number,
            clock_text(round(alert.start_s, 1)) + f"{alert.start_s:.1f}"[-2:],
            f"{trip.start + timedelta(seconds=alert.start_s):%H:%M:%S}" if trip.started_at else "",
            duration_text(alert.end_s - alert.start_s),
            page.stressed(f"{SYMBOLS[alert.level]} {alert.level}", alert.level),
            title_of(alert.cause),
            remarks(alert),
        )
        for number, alert in enumerate(trip.alerts, 1)
    ]
    header = ("No.", "From start", "Time of day", "Lasted", "Level", "Cause", "Remarks")
    return page.section("Alerts", "", page.table(header, rows, numbers=(1, 2, 3)))


def _blindness(trip: TripRecord) -> str:
    rows = []
    for branch in BRANCHES:
        spans = [span for span in trip.blind if span.branch == branch]
        reasons: dict[str, float] = defaultdict(float)
        for span in spans:
            reasons[span.reason] += span.end_s - span.start_s
        longest = sorted(spans, key=lambda span: span.start_s - span.end_s)[:_LONGEST_SPANS]
        when = [f"{clock_text(span.start_s)} to {clock_text(span.end_s)}" for span in longest]
        why = sorted(reasons, key=lambda reason: -reasons[reason])[:_LONGEST_SPANS]
        figures = duration_text(trip.blind_s(branch)), share_text(trip.blind_share(branch))
        rows.append((title_of(branch), *figures, "; ".join(why), ", ".join(when)))
    return page.section(
        "When each branch was blind",
        "A blind branch can raise no alert. Voice has nothing to judge while nobody speaks.",
        page.table(("Branch", "Blind for", "Share", "Why", "Longest"), rows, numbers=(1, 2)),
    )
