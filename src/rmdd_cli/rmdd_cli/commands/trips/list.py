"""List the stored trips, oldest first."""

from argparse import ArgumentParser, Namespace

from rmdd_cli.options import add_json
from rmdd_cli.output import print_json, print_table
from rmdd_cli.stored_trips import add_selection, selected_trips
from rmdd_monitor.store.database import open_database
from rmdd_monitor.summaries import trip_summary
from rmdd_monitor.trip_record import SHORT_ID
from rmdd_monitor.wording import duration_text, share_text


def configure(parser: ArgumentParser) -> None:
    add_selection(parser)
    parser.add_argument(
        "--unassigned", dest="driver", action="store_const", const="", help="trips with no driver"
    )
    add_json(parser)


def run(args: Namespace) -> None:
    with open_database() as database:
        trips = selected_trips(database, args)
    if args.json:
        print_json([trip_summary(trip) for trip in trips])
        return
    print_table(
        ("trip", "start", "length", "driver", "vehicle", "alerts", "blind"),
        (
            (
                trip.id[:SHORT_ID],
                f"{trip.start:%Y-%m-%d %H:%M}",
                duration_text(trip.duration_s),
                trip.driver or "(unassigned)",
                trip.vehicle,
                len(trip.alerts),
                share_text(trip.blind_share()),
            )
            for trip in trips
        ),
    )
