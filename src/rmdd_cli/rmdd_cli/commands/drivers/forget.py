"""Erase a driver's name, calibration and trips for good."""

import sys
from argparse import ArgumentParser, Namespace

from rmdd_cli.options import add_json
from rmdd_cli.output import print_json
from rmdd_common.errors import InputError
from rmdd_monitor.store.database import open_database
from rmdd_monitor.store.drivers import find_driver, forget, require_driver, scrub
from rmdd_monitor.store.trips import Selection, load_trips
from rmdd_monitor.wording import counted


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME")
    parser.add_argument("--yes", action="store_true", help="do not ask first")
    add_json(parser)


def run(args: Namespace) -> int:
    with open_database() as database:
        if not find_driver(database, args.name):
            scrub(database)  # finishes a forgetting that was interrupted
        driver = require_driver(database, args.name)
        count = len(load_trips(database, Selection(driver=driver.name)))
        trips = counted(count, "trip")
        if not args.yes and not _confirmed(f"Erase {driver.name}, with {trips}, for good?"):
            print("Nothing was erased.", file=sys.stderr)
            return 1
        removed = forget(database, driver)
    if args.json:
        print_json({"erased_trips": count, "removed_files": removed})
        return 0
    print(f"Erased the driver, their calibration and {trips}.")
    for path in removed:
        print(f"Removed {path}, which named them.")
    return 0


def _confirmed(question: str) -> bool:
    if not sys.stdin.isatty():
        raise InputError("forgetting a driver cannot be undone; add --yes to go ahead")
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
