"""Run the real graph on a bundled clip of a driver who falls asleep.

It needs no camera, screen or network, and adds no trip to your records.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from rmdd_cli.trip_options import add_trip_options, print_result, say, trip_settings
from rmdd_common.paths import home

CLIP = Path(__file__).parents[1] / "demo_clip" / "asleep.mp4"


def configure(parser: ArgumentParser) -> None:
    add_trip_options(parser)


def run(args: Namespace) -> None:
    from rmdd_bringup.graph import Inputs
    from rmdd_cli.live import run_graph

    args.without = [*(args.without or ()), "store"]
    with TemporaryDirectory() as scratch:
        args.record = args.record or f"{scratch}/bag"
        say("playing a 10 s clip through the live graph")
        result = run_graph(Inputs(str(CLIP)), trip_settings(args)).result()
        if result["duration_s"] and "recorder" not in args.without:
            from rmdd_monitor.reports import write_trip_report

            result["report"] = home() / "demo.html"
            write_trip_report(Path(args.record), result["report"])
    print_result(result, args.json)
    if "report" in result and not args.json:
        print(f"\nThe trip's report: {result['report']}")
