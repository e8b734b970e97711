"""A trip and a driver in a few figures, as `--json` lists them."""

from typing import Any

from rmdd_monitor.reports.tally import Tally
from rmdd_monitor.store.drivers import Driver
from rmdd_monitor.trip_record import TripRecord


def trip_summary(trip: TripRecord) -> dict[str, Any]:
    return {
        "id": trip.id,
        "start": trip.start.isoformat(timespec="seconds"),
        "driver": trip.driver or None,
        "vehicle": trip.vehicle,
        "duration_s": round(trip.duration_s, 2),
        "alerts": len(trip.alerts),
        "marked_false": sum(alert.is_false for alert in trip.alerts),
        "blind_share": round(trip.blind_share(), 3),
    }


def driver_summary(driver: Driver, tally: Tally) -> dict[str, Any]:
    return {
        "name": driver.name,
        "trips": len(tally.trips),
        "hours": round(tally.hours, 3),
        "alerts": tally.causes.total(),
        "alerts_per_hour": round(tally.rate, 3),
        "blind_share": round(tally.blind_share(), 3),
        "last_trip": tally.trips[-1].start.date().isoformat() if tally.trips else "",
        "calibrated": bool(driver.baseline),
    }
