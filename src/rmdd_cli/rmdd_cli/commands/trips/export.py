"""Write trips to a file, for `rmdd trips import` or a spreadsheet."""

from argparse import ArgumentParser, Namespace

from rmdd_cli.stored_trips import add_export, add_selection, export, selected_trips
from rmdd_monitor.store.database import open_database


def configure(parser: ArgumentParser) -> None:
    add_selection(parser)
    add_export(parser)


def run(args: Namespace) -> None:
    with open_database() as database:
        export(database, args, selected_trips(database, args, whole=True))
