"""Show one trip's alerts, with the numbers that `rmdd trips mark` takes."""

from argparse import ArgumentParser, Namespace

from rmdd_cli.options import add_json
from rmdd_cli.output import print_json, print_table
from rmdd_cli.stored_trips import TRIP_HELP
from rmdd_monitor.store.database import open_database
from rmdd_monitor.store.trips import require_trip
from rmdd_monitor.wording import clock_text


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("trip", metavar="TRIP", help=TRIP_HELP)
    add_json(parser)


def run(args: Namespace) -> None:
    with open_database() as database:
        trip = require_trip(database, args.trip)
    if args.json:
        print_json(trip)
        return
    print_table(
        ("alert", "time", "level", "cause", "marked", "detail"),
        (
            (number, clock_text(a.start_s), a.level, a.cause, "false" * a.is_false, a.detail)
            for number, a in enumerate(trip.alerts, 1)
        ),
    )
