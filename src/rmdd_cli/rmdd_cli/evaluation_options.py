"""The options that `evaluate events` and `evaluate fusion` share."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from rmdd_bringup.params import OPTIONAL_NODES
from rmdd_cli.options import add_json, add_settings, settings_of
from rmdd_common.settings import Settings


def add_evaluation_options(parser: ArgumentParser) -> None:
    parser.add_argument("manifest", type=Path, metavar="MANIFEST")
    parser.add_argument(
        "--events", type=Path, metavar="FILE", help="timed labels (default: events.csv beside it)"
    )
    parser.add_argument(
        "--without", metavar="NODE", action="append", choices=OPTIONAL_NODES, help="leave it out"
    )
    add_settings(parser)
    add_json(parser)


def evaluation_settings(args: Namespace) -> Settings:
    return settings_of(args).updated({"graph": {"without": args.without}} if args.without else {})
