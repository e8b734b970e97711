"""The options with which the commands on stored trips choose them, and export them."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from datetime import date
from pathlib import Path

from rmdd_common.errors import InputError
from rmdd_monitor.store.database import Database, transaction
from rmdd_monitor.store.drivers import Driver, require_driver
from rmdd_monitor.store.transfer import export_json, write_export
from rmdd_monitor.store.trips import Selection, load_trips
from rmdd_monitor.trip_record import TripRecord
from rmdd_monitor.wording import counted

TRIP_HELP = "the start of a trip's id, as `rmdd trips list` shows it, or `last`"


def add_selection(parser: ArgumentParser) -> None:
    parser.add_argument("--driver", metavar="NAME", help="this driver's trips")
    parser.add_argument("--vehicle", metavar="NAME", help="this vehicle's trips")
    parser.add_argument("--from", dest="first", metavar="DAY", type=_day, help="as 2026-03-01")
    parser.add_argument(
        "--to", dest="last", metavar="DAY", type=_day, help="the last day, included"
    )


def selected_trips(database: Database, args: Namespace, whole: bool = False) -> list[TripRecord]:
    if args.first and args.last and args.first > args.last:
        raise InputError(f"--from {args.first} is after --to {args.last}; swap them")
    with transaction(database, write=False):
        if args.driver:
            require_driver(database, args.driver)
        selection = Selection(args.driver, args.vehicle, args.first, args.last)
        return load_trips(database, selection, whole)


def add_export(parser: ArgumentParser) -> None:
    text = "FILE.json holds everything, FILE.csv a row for each trip; default: JSON, printed"
    parser.add_argument("--out", metavar="FILE", type=Path, help=text)
    parser.add_argument("--json", action="store_true", help="print JSON, as without --out")


def export(
    database: Database, args: Namespace, trips: list[TripRecord], driver: Driver | None = None
) -> None:
    if args.out:
        write_export(database, args.out, trips, driver)
        print(f"Wrote {counted(len(trips), 'trip')} to {args.out}", file=sys.stderr)
    if args.json or not args.out:
        sys.stdout.buffer.write(export_json(trips, driver))


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a day such as 2026-03-01") from None
