"""Compare the fatigue methods M0 to M4, and run the corruption test."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from rmdd_cli.options import add_json, add_settings, settings_of
from rmdd_cli.output import print_json, print_table

_FIGURES = {
    "balanced_accuracy": "BA",
    "macro_f1": "macro-F1",
    "false_positive_rate": "FPR",
    "drowsy_recall": "recall",
    "fitted_balanced_accuracy": "fitted BA",
    "fitted_false_positive_rate": "fitted FPR",
}
_PAPER = {"balanced_accuracy": "paper BA", "false_positive_rate": "paper FPR"}
_CORRUPTION = {
    "invalid_updates": "invalid updates",
    "clean_alert_rate": "alert rate after: clean",
    "corrupted_alert_rate": "corrupted",
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "manifest",
        type=Path,
        help="CSV of path, label (alert or drowsy) and subject, or a folder of UTA-RLDD",
    )
    add_settings(parser)
    add_json(parser)


def run(args: Namespace) -> None:
    from rmdd_eval.face_methods import CORRUPT_S, evaluate_face

    result = evaluate_face(args.manifest, settings_of(args))
    if args.json:
        print_json(result)
        return
    for table in result["tables"]:
        methods = table["methods"]
        print(f"From {table['features']}: mean of {len(table['by_person']['M4'])} people")
        print_table(
            ["method", *_FIGURES.values(), *_PAPER.values()],
            (
                [m, *map(figures.get, _FIGURES), *map(result["paper"].get(m, {}).get, _PAPER)]
                for m, figures in methods.items()
            ),
        )
        print("Fitted: PERCLOS alone, at the limit that is best for the other people.")
        print(f"\nWith {CORRUPT_S:.0f} s of doubtful measurements in each alert recording")
        print_table(
            ["method", *_CORRUPTION.values()],
            ([m, *map(methods[m].get, _CORRUPTION)] for m in ("M3", "M4")),
        )
        print()
