"""Compare the paper's fourteen monitoring schemes on labelled rows.

Labels are 0 sober and 1 drunk, or 1 sober and 2 drunk. Without --sober the rows are split: once as
the paper does, which counts false alarms on training rows, and once with rows held out.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from rmdd_cli.commands.drunk._options import add_chart_options, chart_params, notes_after_success
from rmdd_cli.options import add_json, settings_of
from rmdd_cli.output import print_json, print_table
from rmdd_common.settings import load_settings

_TITLES = {
    "paper_in_sample": "The paper's settings and split",
    "paper_held_out": "The paper's settings, held out",
    "in_sample": "Tested on a training log",
    "held_out": "Held out",
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("tables", nargs="+", type=Path, metavar="LABELLED.csv", help="test rows")
    parser.add_argument("--sober", nargs="+", type=Path, metavar="FILE", help="train on these")
    parser.add_argument("--out", type=Path, metavar="DIR", help="draw the control charts here")
    add_json(parser)
    add_chart_options(parser)


@notes_after_success()
def run(args: Namespace) -> None:
    from rmdd_drunk.study.comparison import compare_apart, compare_within
    from rmdd_io.sensor_table import read_sensor_table

    params = chart_params(args, settings_of(args))
    tables = list(map(read_sensor_table, args.tables))
    if args.sober:
        comparisons = compare_apart(list(map(read_sensor_table, args.sober)), tables, params)
    else:
        comparisons = compare_within(tables, chart_params(args, load_settings("paper")), params)
    plots = []
    if args.out:
        from rmdd_drunk.study.plots import draw_comparison

        plots = [path for c in comparisons for path in draw_comparison(c, args.out)]
    if args.json:
        print_json({"comparisons": [c.summary for c in comparisons], "plots": plots})
        return
    for comparison in comparisons:
        _print_summary(comparison.summary)
    print(f"Charts are in {args.out}." if plots else "Add --out DIR for the control charts.")


def _print_summary(summary: dict[str, Any]) -> None:
    mark = "*" if summary["in_sample"] else ""
    settings = summary["settings"] | {"components": "PCA {pca} and ICA {ica}"}
    print(
        f"{_TITLES[summary['name']]}: trained on {summary['training_rows']} sober rows; "
        f"tested on {summary['sober_rows']} sober and {summary['drunk_rows']} drunk rows."
    )
    print(", ".join(f"{k} {v}" for k, v in settings.items()).format(**summary["components"]) + "\n")
    figures = ("TPR", f"FPR{mark}", f"Precision{mark}", "Recall", f"F1{mark}")
    rows = dict(summary["schemes"])
    if "with_rise" in summary:
        rows["  and the MQ-3 has risen"] = summary["with_rise"]
    print_table(("Scheme", *figures), ((name, *row.values()) for name, row in rows.items()))
    if len(summary["files"]) > 1:
        print()
        files = ((name, *row.values()) for name, row in summary["files"].items())
        print_table(("ICA-KD-DEWMA, by file", *figures), files)
    print(
        "* In-sample: sober test rows were trained on, which flatters the figure.\n" if mark else ""
    )
