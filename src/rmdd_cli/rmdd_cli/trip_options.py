"""The options and the printed result that `demo`, `run` and `analyze` share."""

import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from rmdd_bringup.params import OPTIONAL_NODES
from rmdd_cli.options import add_json, add_settings, settings_of
from rmdd_cli.output import print_json, print_table
from rmdd_common.settings import Settings
from rmdd_common.windows import Alert


def add_trip_options(parser: ArgumentParser) -> None:
    parser.add_argument("--record", metavar="DIR", help="write a rosbag2 bag to this new folder")
    parser.add_argument(
        "--record-media",
        choices=("none", "alerts", "all"),
        help="also record picture and sound: around alerts, or always (default: none)",
    )
    parser.add_argument(
        "--without",
        metavar="NODE",
        action="append",
        choices=OPTIONAL_NODES,
        help=f"leave a node out: {', '.join(OPTIONAL_NODES)}",
    )
    add_settings(parser)
    add_json(parser)


def trip_settings(args: Namespace) -> Settings:
    given: dict[str, dict[str, Any]] = {
        "recorder": {"folder": args.record, "media": args.record_media},
        "graph": {"without": args.without},
    }
    return settings_of(args).updated(
        {node: {k: v for k, v in values.items() if v} for node, values in given.items()}
    )


def say(note: str) -> None:
    print(f"rmdd: {note}", file=sys.stderr, flush=True)


def announce(alert: Alert) -> None:
    time_s = round(alert.time_s, 2)  # as in the result, or the two could differ by a tenth
    say(f"{time_s:6.1f} s  {alert.level.upper()}  {alert.cause}  {alert.detail}".rstrip())


def print_result(result: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print_json(result)
        return
    shares = ", ".join(f"{name} {share:.0%}" for name, share in result["availability"].items())
    print(f"{result['duration_s']:.1f} s monitored. Available: {shares}.\n")
    if result["events"]:
        rows = ((e["kind"], f"{e['start_s']:.1f} to {e['end_s']:.1f} s") for e in result["events"])
        print_table(("Event", "When"), rows)
        print()
    if result["alerts"]:
        print_table(
            ("Alert", "Level", "When", ""),
            (
                (a["cause"], a["level"], f"{a['time_s']:.1f} s", a.get("detail", ""))
                for a in result["alerts"]
            ),
        )
    else:
        print("No alerts.")
