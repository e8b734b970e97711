"""Compare fusion's methods, leaving one participant out, and choose its parameters.

MANIFEST has the columns path, subject, b, f and v, and optionally label and role. `rmdd capture`
writes one. docs/evaluation.md describes the search and the tables.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from textwrap import fill

from rmdd_cli.evaluation_options import add_evaluation_options, evaluation_settings
from rmdd_cli.output import print_json, print_table
from rmdd_cli.trip_options import say
from rmdd_cli.worker_options import add_workers


def configure(parser: ArgumentParser) -> None:
    add_evaluation_options(parser)
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="for the page, JSON, CSV and parameters (default: under RMDD_HOME/evaluations)",
    )
    add_workers(parser)


def run(args: Namespace) -> None:
    from rmdd_eval.fusion.evaluation import evaluate_fusion
    from rmdd_eval.fusion.layout import layouts

    settings = evaluation_settings(args)
    result = evaluate_fusion(args.manifest, settings, args.out, args.events, args.workers)
    for note in result["notes"]:
        say(note)
    if args.json:
        print_json(result)
        return
    for layout in layouts(result):
        print(layout.title, fill(layout.note, 100), "", sep="\n")
        print_table(layout.header, layout.rows)
        print()
    print_table(("Written", "To"), result["files"].items())
