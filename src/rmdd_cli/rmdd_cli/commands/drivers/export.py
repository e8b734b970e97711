"""Write out everything that is stored about a driver."""

from argparse import ArgumentParser, Namespace

from rmdd_cli.stored_trips import add_export, export
from rmdd_monitor.store.database import open_database, transaction
from rmdd_monitor.store.drivers import require_driver
from rmdd_monitor.store.trips import Selection, load_trips


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME")
    add_export(parser)


def run(args: Namespace) -> None:
    with open_database() as database:
        with transaction(database, write=False):
            driver = require_driver(database, args.name)
            trips = load_trips(database, Selection(driver=driver.name), whole=True)
        export(database, args, trips, driver)
