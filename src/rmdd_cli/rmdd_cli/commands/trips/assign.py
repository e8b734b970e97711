"""Name a trip's driver, who is added if they are new."""

from argparse import ArgumentParser, Namespace

from rmdd_cli.options import add_json
from rmdd_cli.output import print_json
from rmdd_cli.stored_trips import TRIP_HELP
from rmdd_monitor.store.database import open_database, transaction
from rmdd_monitor.store.trips import assign, require_trip, save_trip
from rmdd_monitor.summaries import trip_summary
from rmdd_monitor.trip_record import SHORT_ID


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("trip", metavar="TRIP", help=TRIP_HELP)
    parser.add_argument("name", metavar="NAME", help="the driver; '' makes the trip unassigned")
    add_json(parser)


def run(args: Namespace) -> None:
    with open_database() as database, transaction(database):
        trip = require_trip(database, args.trip)
        assign(trip, args.name)
        save_trip(database, trip)
    if args.json:
        print_json(trip_summary(trip))
    else:
        print(f"Trip {trip.id[:SHORT_ID]}: {trip.driver or 'unassigned'}")
