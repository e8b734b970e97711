"""Score events and warnings against timed labels.

MANIFEST lists the clips (path, subject). The labels (path, kind, start_s, end_s) are in events.csv
beside it. docs/evaluation.md gives the scoring rule.
"""

from argparse import ArgumentParser, Namespace

from rmdd_cli.evaluation_options import add_evaluation_options, evaluation_settings
from rmdd_cli.output import print_json, print_table


def configure(parser: ArgumentParser) -> None:
    add_evaluation_options(parser)


def run(args: Namespace) -> None:
    from rmdd_eval.events import evaluate_events

    result = evaluate_events(args.manifest, args.events, evaluation_settings(args))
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
