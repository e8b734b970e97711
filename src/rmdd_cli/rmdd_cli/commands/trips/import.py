"""Add the trips of exported files. Importing a file twice adds nothing."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from rmdd_cli.options import add_json
from rmdd_cli.output import print_json
from rmdd_monitor.store.database import open_database
from rmdd_monitor.store.transfer import import_files


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", type=Path, nargs="+", help="exported JSON")
    add_json(parser)


def run(args: Namespace) -> None:
    with open_database() as database:
        outcomes = import_files(database, args.files)
    if args.json:
        print_json(outcomes)
        return
    print("Trips: {added} added, {updated} updated, {unchanged} already here.".format(**outcomes))
    if outcomes["forgotten"]:
        print(f"Left out: {outcomes['forgotten']} of drivers who were forgotten here.")
