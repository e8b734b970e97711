"""Analyse a video, audio file or bag offline, with the live graph's logic.

A bag that RMDD recorded gives the alerts that sounded. With --profile or --config its scores are
fused again, and with --rerun the models run again on its picture and sound.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from rmdd_cli.trip_options import add_trip_options, print_result, say, trip_settings


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("input", type=Path, metavar="INPUT", help="a video, audio file or bag")
    parser.add_argument("--sensors", type=Path, metavar="FILE", help="a CSV table of sensor rows")
    parser.add_argument("--driver", default="", metavar="NAME", help="store the trip as theirs")
    parser.add_argument("--rerun", action="store_true", help="ignore a bag's recorded scores")
    add_trip_options(parser)


def run(args: Namespace) -> None:
    from tqdm import tqdm

    from rmdd_bringup.offline import Job, analyze

    again = bool(args.profile or args.config)
    job = Job(args.input, trip_settings(args), args.sensors, args.driver, again, args.rerun)
    with tqdm(unit="s", disable=None, leave=False, delay=1) as bar:

        def show(done_s: float, total_s: float) -> None:
            bar.total = round(total_s) or None
            bar.update(int(done_s) - bar.n)

        trip = analyze(job, show)
    for note in trip.notes:
        say(note)
    print_result(trip.result(), args.json)
