"""Chart a sensor table: CSV with row (from 0), statistic, limit and alarm."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from rmdd_cli.commands.drunk._options import notes_after_success
from rmdd_cli.options import add_json
from rmdd_cli.output import print_json

_BLOCK_ROWS = 1 << 14


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="from `rmdd drunk fit`")
    parser.add_argument("table", type=Path, metavar="FILE.csv", help="a sensor table")
    add_json(parser)


@notes_after_success()
def run(args: Namespace) -> None:
    from rmdd_drunk.chart import score_table
    from rmdd_drunk.model import load_model
    from rmdd_io.sensor_table import read_sensor_table

    model = load_model(args.model)
    statistics, alarms = score_table(model, read_sensor_table(args.table))
    if args.json:
        print_json({"limit": model.limit, "statistic": statistics, "alarm": alarms.astype(int)})
        return
    print("row,statistic,limit,alarm")
    line = f"%d,%.9g,{model.limit:.9g},%d\n"
    for start in range(0, len(alarms), _BLOCK_ROWS):
        end = min(start + _BLOCK_ROWS, len(alarms))
        columns = range(start, end), statistics[start:end].tolist(), alarms[start:end].tolist()
        sys.stdout.write("".join(line % row for row in zip(*columns, strict=True)))
