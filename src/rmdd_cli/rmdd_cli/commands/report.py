"""Write a trip's, a driver's or a fleet's report, as one HTML page."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from rmdd_cli.options import add_json
from rmdd_cli.output import print_json
from rmdd_cli.stored_trips import TRIP_HELP, add_selection, selected_trips
from rmdd_common.errors import InputError
from rmdd_monitor.reports import write_trip_report
from rmdd_monitor.reports.driver import write_driver_page
from rmdd_monitor.reports.fleet import write_fleet_page
from rmdd_monitor.reports.trip import write_trip_page
from rmdd_monitor.store.database import Database, open_database
from rmdd_monitor.store.drivers import note_copy, require_driver
from rmdd_monitor.store.trips import require_trip


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("bag", metavar="BAG", type=Path, nargs="?", help="a recorded trip")
    parser.add_argument("--trip", metavar="TRIP", help=f"{TRIP_HELP} (the default)")
    parser.add_argument("--fleet", action="store_true", help="compare drivers and vehicles")
    add_selection(parser)
    parser.add_argument("--out", metavar="FILE.html", type=Path, required=True)
    add_json(parser)


def run(args: Namespace) -> None:
    several = args.fleet or args.driver is not None or args.vehicle or args.first or args.last
    if sum(map(bool, (args.bag, args.trip, several))) > 1:
        raise InputError("a report is on a BAG, a --trip, a --driver or the --fleet; choose one")
    if args.bag:
        write_trip_report(args.bag, args.out)
    else:
        with open_database() as database:
            note_copy(database, args.out, _write_stored(database, args, bool(several)))
    if args.json:
        print_json({"report": args.out})
    else:
        print(args.out)


def _write_stored(database: Database, args: Namespace, several: bool) -> list[str]:
    """Returns the drivers whom the page names."""
    if not several:
        trip = require_trip(database, args.trip or "last")
        write_trip_page(args.out, trip)
        return [trip.driver]
    trips = selected_trips(database, args)
    if args.driver and not args.fleet:
        name = require_driver(database, args.driver).name
        write_driver_page(args.out, name, trips)
        return [name]
    write_fleet_page(args.out, trips)
    return [trip.driver for trip in trips]
