"""Learn the sober baseline in the vehicle.

Let the MQ-3 warm up for ten minutes first, with no alcohol or hand gel in the cabin. With no
sensors named here or in --config, it listens to the running graph, which adds the pupil ratio and
takes up the result at once. A refused recording leaves the stored baseline as it was.
"""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from rmdd_cli.commands.drunk._options import add_chart_options, chart_params, notes_after_success
from rmdd_cli.commands.drunk._summary import print_model
from rmdd_cli.options import add_json, settings_of
from rmdd_common.errors import InputError
from rmdd_common.settings import Settings
from rmdd_io.sensor_params import SensorParams

if TYPE_CHECKING:
    from rmdd_io.sensor_table import SensorTable

_DURATION_S = 300.0


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--sensors",
        metavar="SOURCE",
        action="append",
        help="a sober CSV log, or a live sensor; may be repeated (see docs/alcohol.md)",
    )
    parser.add_argument(
        "--duration",
        metavar="SECONDS",
        type=float,
        help=f"how long to record (default: {_DURATION_S:.0f}), or how much of a log to use",
    )
    add_json(parser)
    add_chart_options(parser)


@notes_after_success()
def run(args: Namespace) -> None:
    from rmdd_drunk.calibration import MIN_DURATION_S, calibrate
    from rmdd_drunk.model import check_destination, save_model

    settings = settings_of(args)
    params = chart_params(args, settings)
    if args.duration is not None and not args.duration >= MIN_DURATION_S:
        raise InputError(f"--duration is too short; give {MIN_DURATION_S:.0f} s or more")
    check_destination(params.model_path())
    model = calibrate(_record(args, settings), params)
    save_model(model, params.model_path())
    print_model(model, params.model_path(), args.json)


def _record(args: Namespace, settings: Settings) -> "SensorTable":
    from tqdm import tqdm

    from rmdd_io.sensor_hub import SensorHub, require_gas_sensor
    from rmdd_io.sensor_sources import is_table
    from rmdd_io.sensor_table import SensorTable, read_cabin_table

    configured = settings.get(SensorParams)
    sources = args.sensors or configured.sources
    duration_s = args.duration or _DURATION_S
    announce = partial(print, f"rmdd: recording sober air for {duration_s:.0f} s", file=sys.stderr)
    if not sources:
        from rmdd_drunk.listener_node import listen

        return SensorTable.of_rows("the running graph", listen(duration_s, announce))
    if any(map(is_table, sources)):
        if len(sources) > 1:
            raise InputError(f"{sources[0]}: a log is used alone; put every channel in one")
        table = read_cabin_table(Path(sources[0]))
        return (
            table.part(table.times_s - table.times_s[0] <= duration_s) if args.duration else table
        )
    require_gas_sensor(sources)
    announce()
    with closing(SensorHub(sources)) as hub:
        rows = hub.rows(configured.rate_hz, duration_s)
        return SensorTable.of_rows(", ".join(sources), tqdm(rows, unit=" rows", disable=None))
