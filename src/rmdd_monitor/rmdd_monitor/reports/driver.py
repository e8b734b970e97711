"""A driver's report: what to change, alerts by cause and time of day, and the trend."""

from collections.abc import Sequence
from pathlib import Path

from rmdd_monitor import page
from rmdd_monitor.reports import sections
from rmdd_monitor.reports.habits import habits_of
from rmdd_monitor.reports.tally import Tally
from rmdd_monitor.trip_record import SHORT_ID, TripRecord
from rmdd_monitor.wording import duration_text

_LATEST_TRIPS = 15


def write_driver_page(out: Path, name: str, trips: Sequence[TripRecord]) -> None:
    if not trips:
        nothing = page.section("No trips", "", page.paragraph("None is stored for these days."))
        page.write_page(out, name, "Driver report", [nothing])
        return
    tally = Tally(trips)
    habits = habits_of(tally)
    advice = page.cards(habits) if habits else page.paragraph("No habit stands out in these trips.")
    parts = [
        sections.headline(tally),
        page.section("Worth changing", "", advice),
        sections.time_of_day(tally),
        sections.trend(tally, by_trip=True),
        _latest(trips),
    ]
    page.write_page(out, name, f"Driver report · {sections.period_text(tally)}", parts)


def _latest(trips: Sequence[TripRecord]) -> str:
    rows = []
    for trip in reversed(trips[-_LATEST_TRIPS:]):
        tally = Tally([trip])
        start = f"{trip.start:%a %-d %b %Y, %H:%M}"
        counts = tally.causes.total(), sections.critical_text(tally), sections.blind_text(tally)
        ending = sections.main_cause(tally), trip.id[:SHORT_ID]
        rows.append((start, trip.vehicle, duration_text(trip.duration_s), *counts, *ending))
    header = ("Start", "Vehicle", "Length", "Alerts", "Critical", "Blind", "Main cause", "Trip")
    note = "For one trip's timeline: rmdd report --trip TRIP --out trip.html"
    return page.section("Latest trips", note, page.table(header, rows, range(2, 6)))
