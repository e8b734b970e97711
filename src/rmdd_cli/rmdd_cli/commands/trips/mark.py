"""Mark an alert as false, so that it no longer counts against its driver."""

from argparse import ArgumentParser, Namespace

from rmdd_cli.options import add_json
from rmdd_cli.output import print_json
from rmdd_cli.stored_trips import TRIP_HELP
from rmdd_common.errors import InputError
from rmdd_monitor.store.database import open_database, transaction
from rmdd_monitor.store.trips import mark, require_trip, save_trip


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("trip", metavar="TRIP", help=TRIP_HELP)
    parser.add_argument("alert", metavar="NUMBER", type=int, help="as in the trip's report")
    parser.add_argument("--undo", action="store_true", help="count the alert again")
    add_json(parser)


def run(args: Namespace) -> None:
    with open_database() as database, transaction(database):
        trip = require_trip(database, args.trip)
        if not 1 <= args.alert <= len(trip.alerts):
            raise InputError(f"trip {args.trip}: no alert {args.alert}; see `rmdd trips show`")
        alert = trip.alerts[args.alert - 1]
        mark(alert, not args.undo)
        save_trip(database, trip)
    if args.json:
        print_json(alert)
    else:
        print(f"Alert {args.alert} ({alert.cause}) {'counts' if args.undo else 'is marked false'}.")
