"""Options that several commands share."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from rmdd_common.settings import Settings, load_settings


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def add_settings(parser: ArgumentParser) -> None:
    parser.add_argument("--profile", metavar="NAME", help="default, or paper")
    parser.add_argument("--config", metavar="FILE", type=Path, help="YAML parameters, by node")


def settings_of(args: Namespace) -> Settings:
    return load_settings(args.profile or "default", args.config)


def add_picture_sets(parser: ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        metavar="MANIFEST",
        nargs="+",
        type=Path,
        help="a CSV of path and label, a folder of class folders, or a YOLO folder",
    )
