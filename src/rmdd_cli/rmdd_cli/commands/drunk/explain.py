"""Rank the variables of labelled rows: Random Forest, CatBoost and SHAP, with plots.

Needs the extra `study`. Labels are 0 sober and 1 drunk, or 1 sober and 2 drunk.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from rmdd_cli.commands.drunk._options import notes_after_success
from rmdd_cli.options import add_json
from rmdd_cli.output import print_json, print_table


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "tables", nargs="+", type=Path, metavar="LABELLED.csv", help="sensor tables"
    )
    parser.add_argument("--out", type=Path, metavar="DIR", help="draw violin, RadViz and bar plots")
    add_json(parser)


@notes_after_success()
def run(args: Namespace) -> None:
    from rmdd_drunk.study.importance import importances, labelled_rows
    from rmdd_io.sensor_table import read_sensor_table

    data = labelled_rows(list(map(read_sensor_table, args.tables)))
    scores = importances(data)
    plots = []
    if args.out:
        from rmdd_drunk.study.plots import draw_explanation

        plots = draw_explanation(data, scores, args.out)
    sober, drunk = int((~data.drunk).sum()), int(data.drunk.sum())
    if args.json:
        print_json({"sober_rows": sober, "drunk_rows": drunk, "importance": scores, "plots": plots})
        return
    print(f"Fitted on {sober} sober and {drunk} drunk rows, and explained on the same rows.\n")
    ranked = sorted(data.channels, key=lambda name: -scores["random_forest"][name])
    print_table(
        ("Variable", "Random Forest", "CatBoost", "SHAP, forest", "SHAP, XGBoost"),
        ((name, *(method[name] for method in scores.values())) for name in ranked),
    )
    print(f"\nPlots are in {args.out}." if plots else "\nAdd --out DIR for the plots.")
