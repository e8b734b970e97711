"""Fit the chart to sober rows.

Rows labelled drunk are left out. `--profile paper` is the paper's exact setting.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from rmdd_cli.commands.drunk._options import add_chart_options, chart_params, notes_after_success
from rmdd_cli.commands.drunk._summary import print_model
from rmdd_cli.options import add_json, settings_of


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("sober", nargs="+", type=Path, metavar="SOBER.csv", help="sensor tables")
    parser.add_argument("--out", required=True, type=Path, metavar="MODEL", help="a JSON file")
    add_json(parser)
    add_chart_options(parser)


@notes_after_success()
def run(args: Namespace) -> None:
    from rmdd_drunk.fitting import fit_model
    from rmdd_drunk.model import check_destination, save_model
    from rmdd_drunk.sober import sober_rows
    from rmdd_io.sensor_table import read_sensor_table

    params = chart_params(args, settings_of(args))
    check_destination(args.out)
    model = fit_model(sober_rows(list(map(read_sensor_table, args.sober)), params.window), params)
    save_model(model, args.out)
    print_model(model, args.out, args.json)
