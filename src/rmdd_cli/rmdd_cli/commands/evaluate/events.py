"""Score events and warnings against timed labels.

MANIFEST lists the clips (path, subject). The labels (path, kind, start_s, end_s) are in events.csv
beside it. docs/evaluation.md gives the scoring rule.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from rmdd_bringup.params import OPTIONAL_NODES
from rmdd_cli.options import add_json, add_settings, settings_of
from rmdd_cli.output import print_json, print_table


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("manifest", type=Path, metavar="MANIFEST")
    parser.add_argument("--events", type=Path, metavar="FILE", help="labels kept elsewhere")
    parser.add_argument(
        "--without", metavar="NODE", action="append", choices=OPTIONAL_NODES, help="leave it out"
    )
    add_settings(parser)
    add_json(parser)


def run(args: Namespace) -> None:
    from rmdd_eval.events import evaluate_events

    settings = settings_of(args).updated(
        {"graph": {"without": args.without}} if args.without else {}
    )
    result = evaluate_events(args.manifest, args.events, settings)
    if args.json:
        print_json(result)
        return
    print(
        f"{result['false_warnings']} false warnings in {result['duration_s']:.0f} s "
        f"of {len(result['clips'])} clips.\n"
    )
    print_table(
        ("Kind", "Found", "Of", "Recall", "Warned in time", "Of"),
        (
            (kind, k["found"], k["events"], k["recall"], k["warned_in_time"], k["due_warnings"])
            for kind, k in (result["kinds"] | {"all": result}).items()
        ),
    )
    if faults := [(c["path"], fault) for c in result["clips"] for fault in c["faults"]]:
        print()
        print_table(("Clip", "Fault"), faults)
