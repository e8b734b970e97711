"""The reports on a trip, a driver and a fleet, each one HTML page."""

from pathlib import Path


def write_trip_report(bag: Path, out: Path) -> None:
    """The report on a recorded trip. It names no driver."""
    from rmdd_monitor.reports.bag_trip import read_bag_trip  # the other reports open no bag
    from rmdd_monitor.reports.trip import write_trip_page

    write_trip_page(out, *read_bag_trip(bag))
