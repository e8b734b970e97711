"""The parts that the driver's and the fleet's reports share."""

from collections.abc import Iterable
from datetime import date, timedelta

from rmdd_common.causes import CRITICAL, LEVEL_OF, WARNING
from rmdd_monitor import page
from rmdd_monitor.plots import column_plot
from rmdd_monitor.reports.habits import trend_of
from rmdd_monitor.reports.tally import BLOCKS, THEMES, TOO_BLIND, Tally, per_hour, tally_by
from rmdd_monitor.trip_record import TripRecord
from rmdd_monitor.wording import SYMBOLS, counted, duration_text, rate_text, share_text, title_of

_MAX_COLUMNS = 40
FEW_HOURS = 1.0


def period_text(tally: Tally) -> str:
    days = [trip.start.date() for trip in tally.trips]
    return " to ".join(f"{day:%-d %B %Y}" for day in sorted({min(days), max(days)}))


def headline(tally: Tally) -> str:
    alerts = counted(tally.causes.total(), "alert")
    if tally.hours < FEW_HOURS:
        alerts += "; too little driving to judge"
    unseen = f"face unseen for {duration_text(3600 * tally.blind_hours())}"
    return page.tiles(
        ("Driven", duration_text(3600 * tally.hours), counted(len(tally.trips), "trip")),
        ("Alerts an hour", rate_text(tally.rate), alerts),
        ("Critical alerts", critical_text(tally), "asleep or unresponsive"),
        ("Trend", *trend_of(tally)),
        ("Blind time", blind_text(tally), unseen),
    )


def critical_text(tally: Tally) -> str:
    count = tally.critical.total()
    return page.stressed(f"{count:,}", CRITICAL) if count else "0"


def blind_text(tally: Tally) -> str:
    share = tally.blind_share()
    text = share_text(share)
    return page.stressed(f"{SYMBOLS[WARNING]} {text}", WARNING) if share > TOO_BLIND else text


def main_cause(tally: Tally) -> str:
    return "".join(title_of(cause) for cause, _ in tally.causes.most_common(1))


def theme_series(tallies: Iterable[Tally]) -> dict[str, list[float]]:
    rates = [tally.theme_rates() for tally in tallies]
    return {theme: [rate[theme] for rate in rates] for theme in THEMES}


def time_of_day(tally: Tally) -> str:
    def row(label: str, total: int, counts: list[int]) -> list[str]:
        cells = [
            page.shaded(rate_text(per_hour(count, hours)), min(count / hours / peak, 1))
            if count and hours
            else "·" * bool(hours)
            for count, hours in zip(counts, tally.block_hours, strict=True)
        ]
        return [label, f"{total:,}", rate_text(per_hour(total, tally.hours)), *cells]

    # A few minutes at an odd hour must not set the scale.
    blocks = zip(tally.block_causes, tally.block_hours, strict=True)
    least_hours = min(FEW_HOURS, max(tally.block_hours))
    rates = [per_hour(n, h) for causes, h in blocks if h >= least_hours for n in causes.values()]
    peak = max(rates, default=1) or 1
    rows = [
        row(_cause_text(cause), total, [causes[cause] for causes in tally.block_causes])
        for cause, total in tally.causes.most_common()
    ]
    hours = [f"{hours:,.1f}" for hours in (tally.hours, *tally.block_hours)]
    header = ("Cause", "Alerts", "All day", *BLOCKS)
    return page.section(
        "Alerts an hour, by cause and time of day",
        f"In the vehicle's local time. Left out: {counted(tally.false, 'alert')} marked false, "
        "and the monitor's notices about itself.",
        page.table(header, [*rows, ["Hours driven", "", *hours]], range(1, len(header))),
    )


def trend(tally: Tally, by_trip: bool) -> str:
    """By trip, if that is wanted and they are few; otherwise by day, week or month."""
    if by_trip and len(tally.trips) <= _MAX_COLUMNS:
        step, labels = "trip", [f"{trip.start:%-d %b}" for trip in tally.trips]
        tallies = [Tally([trip]) for trip in tally.trips]
    else:
        step, labels, tallies = _by_period(list(tally.trips))
    plot = column_plot(labels, theme_series(tallies), "Alerts an hour")
    return page.section("Trend", f"One column for each {step} with driving.", plot)


def _by_period(trips: list[TripRecord]) -> tuple[str, list[str], list[Tally]]:
    def first_day(day: date, step: str) -> date:
        return day - timedelta({"day": 0, "week": day.weekday(), "month": day.day - 1}[step])

    days = {trip.start.date() for trip in trips}
    fitting = (s for s in ("day", "week") if len({first_day(d, s) for d in days}) <= _MAX_COLUMNS)
    step = next(fitting, "month")
    periods = tally_by(trips, lambda trip: first_day(trip.start.date(), step))
    form = "%b %Y" if step == "month" else "%-d %b"
    starts = sorted(periods)
    return step, [day.strftime(form) for day in starts], [periods[day] for day in starts]


def _cause_text(cause: str) -> str:
    level = LEVEL_OF.get(cause, WARNING)
    return page.stressed(SYMBOLS[level], level) + f"\N{NO-BREAK SPACE}{title_of(cause)}"
