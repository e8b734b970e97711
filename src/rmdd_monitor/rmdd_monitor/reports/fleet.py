"""A fleet's report: drivers and vehicles compared, with their blind time."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from rmdd_monitor import page
from rmdd_monitor.plots import bar_plot
from rmdd_monitor.reports import sections
from rmdd_monitor.reports.habits import habits_of, trend_of
from rmdd_monitor.reports.tally import TOO_BLIND, Tally, stands_out, tally_by
from rmdd_monitor.trip_record import TripRecord
from rmdd_monitor.wording import counted, duration_text, share_text

_UNASSIGNED = "(unassigned)"
_MAX_BARS = 25
_MAX_NAMED = 3


def write_fleet_page(out: Path, trips: Sequence[TripRecord]) -> None:
    if not trips:
        nothing = page.section("No trips", "", page.paragraph("None is stored for these days."))
        page.write_page(out, "Fleet report", "", [nothing])
        return
    fleet = Tally(trips)
    drivers = _ranked(tally_by(trips, lambda trip: trip.driver))
    vehicles = _ranked(tally_by(trips, lambda trip: trip.vehicle))
    findings = _findings(fleet, drivers, vehicles)
    attention = page.cards(findings) if findings else page.paragraph("Nothing stands out.")
    parts = [
        sections.headline(fleet),
        page.section("Needs attention", "", attention),
        _drivers(drivers),
        _vehicles(vehicles),
        sections.time_of_day(fleet),
        sections.trend(fleet, by_trip=False),
    ]
    sizes = counted(len(drivers.keys() - {""}), "driver"), counted(len(vehicles), "vehicle")
    page.write_page(out, "Fleet report", " · ".join([sections.period_text(fleet), *sizes]), parts)


def _ranked(tallies: dict[str, Tally]) -> dict[str, Tally]:
    """The highest rate first; then those with too little driving to judge, and the nameless."""

    def rank(name: str) -> tuple[bool, bool, float]:
        return not name, tallies[name].hours < sections.FEW_HOURS, -tallies[name].rate

    order = sorted(tallies, key=rank)
    return {name: tallies[name] for name in order}


def _findings(
    fleet: Tally, drivers: dict[str, Tally], vehicles: dict[str, Tally]
) -> list[Sequence[str]]:
    total = fleet.causes.total()
    findings: list[Sequence[str]] = []
    if asleep := _most(drivers, lambda tally: tally.critical.total()):
        findings.append(("Asleep or unresponsive", asleep, "Talk about rest and shifts first."))
    if sensed := _most(drivers, lambda tally: tally.causes["alcohol"]):
        caution = "Passengers and hand gel set the sensor off too: confirm with a breath test."
        findings.append(("Alcohol was sensed", sensed, caution))
    findings += [
        (
            name,
            f"{tally.rate:.2f} alerts an hour, against {fleet.rate:.2f} for the fleet.",
            *(evidence for _, evidence, _ in habits_of(tally)[:1]),
        )
        for name, tally in drivers.items()
        if name and tally.hours >= sections.FEW_HOURS
        if stands_out(tally.causes.total(), tally.hours, total, fleet.hours)
    ][:_MAX_NAMED]
    blind = sorted(((tally.blind_share(), name) for name, tally in vehicles.items()), reverse=True)
    if dark := [f"{name} ({share_text(share)})" for share, name in blind if share > TOO_BLIND]:
        advice = (
            "The face was often unseen, so alerts may have been missed. Check the camera's aim."
        )
        findings.append(("Cameras to check", _listed(dark), advice))
    if "" in drivers:
        count = counted(len(drivers[""].trips), "trip")
        findings.append(("No driver named", f"{count}. Name their drivers with rmdd trips assign."))
    return findings


def _most(drivers: dict[str, Tally], count_of: Callable[[Tally], int]) -> str:
    counts = Counter({name or _UNASSIGNED: count_of(tally) for name, tally in drivers.items()})
    named = [f"{name} ({counted(count, 'alert')})" for name, count in counts.most_common() if count]
    return _listed(named) if named else ""


def _listed(names: list[str]) -> str:
    more = len(names) - _MAX_NAMED
    return ", ".join(names[:_MAX_NAMED]) + (f" and {more} more." if more > 0 else ".")


def _drivers(drivers: dict[str, Tally]) -> str:
    shown = dict([(n, t) for n, t in drivers.items() if t.hours >= sections.FEW_HOURS][:_MAX_BARS])
    labels = [name or _UNASSIGNED for name in shown]
    plot = bar_plot(labels, sections.theme_series(shown.values()), "Alerts an hour")
    rows = [
        (*_figures(name or _UNASSIGNED, t), t.false, trend_of(t)[0], sections.main_cause(t))
        for name, t in drivers.items()
    ]
    header = (*_header("Driver"), "Marked false", "Trend", "Main cause")
    note = "Read a rate with its blind time: a covered camera raises few alerts."
    return page.section(
        "Drivers", note, plot if shown else "", page.table(header, rows, range(1, 7))
    )


def _vehicles(vehicles: dict[str, Tally]) -> str:
    others = ("behavior", "alcohol")
    rows = [
        (*_figures(name, tally), *(share_text(tally.blind_share(branch)) for branch in others))
        for name, tally in vehicles.items()
    ]
    header = (*_header("Vehicle"), "Behaviour blind", "Alcohol blind")
    note = "A branch that is not fitted is blind all the time."
    return page.section("Vehicles", note, page.table(header, rows, range(1, 8)))


def _header(subject: str) -> tuple[str, ...]:
    return subject, "Trips", "Driven", "Alerts an hour", "Critical", "Face blind"


def _figures(name: str, tally: Tally) -> tuple[str, ...]:
    rate = f"{tally.rate:.2f}" + (" (little driving)" if tally.hours < sections.FEW_HOURS else "")
    driven = f"{len(tally.trips):,}", duration_text(3600 * tally.hours)
    return name, *driven, rate, sections.critical_text(tally), sections.blind_text(tally)
