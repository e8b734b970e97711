"""Analyse a video, audio file or bag offline, with the live graph's logic; or folders of them.

A bag that RMDD recorded gives the alerts that sounded. With --profile or --config its scores are
fused again, and with --rerun the models run again on its picture and sound.

With folders or several inputs, a second run carries on from the first. A bad file is reported and
passed over, and the exit status is then 1.
"""

from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from rmdd_cli.output import print_json, print_table
from rmdd_cli.trip_options import add_trip_options, print_result, say, trip_settings
from rmdd_cli.worker_options import add_workers
from rmdd_common.errors import InputError
from rmdd_eval.recordings import is_one_bag

if TYPE_CHECKING:
    from rmdd_bringup.offline import Job


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "inputs", type=Path, nargs="+", metavar="INPUT", help="a video, audio file, bag or folder"
    )
    parser.add_argument("--sensors", type=Path, metavar="FILE", help="a CSV table of sensor rows")
    parser.add_argument("--driver", default="", metavar="NAME", help="store the trip as theirs")
    parser.add_argument("--rerun", action="store_true", help="ignore a bag's recorded scores")
    add_trip_options(parser)
    where = parser.add_mutually_exclusive_group()
    add_workers(where)
    where.add_argument("--scheduler", metavar="ADDRESS", help="use this Dask cluster")


def run(args: Namespace) -> int:
    from rmdd_bringup.offline import Job

    first, again = args.inputs[0], bool(args.profile or args.config)
    job = Job(first, trip_settings(args), args.sensors, args.driver, again, args.rerun)
    folder = job.settings.sections.get("recorder", {}).get("folder")
    if args.record_media in ("alerts", "all") and not folder:
        raise InputError(f"{first}: --record-media has no bag to go into; add --record DIR")
    if args.scheduler or len(args.inputs) > 1 or (first.is_dir() and not is_one_bag(first)):
        return _many(args, job, folder)
    _one(args, job)
    return 0


def _one(args: Namespace, job: "Job") -> None:
    from tqdm import tqdm

    from rmdd_bringup.offline import analyze

    with tqdm(unit="s", disable=None, leave=False, delay=1) as bar:

        def show(done_s: float, total_s: float) -> None:
            bar.total = round(total_s) or None
            bar.update(int(done_s) - bar.n)

        trip = analyze(job, show)
    for note in trip.notes:
        say(note)
    print_result(trip.result(), args.json)


def _many(args: Namespace, job: "Job", folder: str | None) -> int:
    from rmdd_eval.fleet import analyze_fleet

    for option, given in (("sensors", job.sensors), ("driver", job.driver), ("record", folder)):
        if given:
            raise InputError(f"{job.path}: --{option} belongs to one trip; name one recording")
    result = analyze_fleet(args.inputs, job, args.workers, args.scheduler, say)
    if args.json:
        print_json(result)
    else:
        rows = []
        for trip in result["files"]:
            causes = Counter(alert["cause"] for alert in trip["alerts"])
            alerts = ", ".join(f"{cause} {count}" for cause, count in causes.most_common())
            face = trip["availability"]["face"]
            rows.append((trip["file"], round(trip["duration_s"]), face, alerts or "none"))
        print_table(("Recording", "Seconds", "Face seen", "Alerts"), rows)
        if notes := [note for trip in result["files"] for note in trip["notes"]]:
            print("", *notes, sep="\n")
        if result["failed"]:
            print()
            print_table(("Not analysed", "Why"), ([*f.values()] for f in result["failed"]))
    return 1 if result["failed"] else 0
