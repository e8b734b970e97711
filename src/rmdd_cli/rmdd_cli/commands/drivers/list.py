"""List the drivers, with their hours and alerts."""

from argparse import ArgumentParser, Namespace

from rmdd_cli.options import add_json
from rmdd_cli.output import print_json, print_table
from rmdd_monitor.reports.tally import Tally, tally_by
from rmdd_monitor.store.database import open_database, transaction
from rmdd_monitor.store.drivers import all_drivers
from rmdd_monitor.store.trips import Selection, load_trips
from rmdd_monitor.summaries import driver_summary

_COLUMNS = ("name", "trips", "hours", "alerts", "alerts_per_hour", "blind_share", "last_trip")


def configure(parser: ArgumentParser) -> None:
    add_json(parser)


def run(args: Namespace) -> None:
    with open_database() as database, transaction(database, write=False):
        drivers = all_drivers(database)
        tallies = tally_by(load_trips(database, Selection()), lambda trip: trip.driver)
    summaries = [driver_summary(driver, tallies.get(driver.name, Tally([]))) for driver in drivers]
    if args.json:
        print_json(summaries)
    else:
        print_table(_COLUMNS, ([summary[name] for name in _COLUMNS] for summary in summaries))
