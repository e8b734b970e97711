"""Run the live graph for 30 minutes, and measure it.

It reports rates, latency by stage, CPU, memory, temperature and restarts. Files are looped; with
none, it uses the vehicle's own devices. No trip is kept. It exits 1 if a node was restarted, fell
behind or was throttled, or if memory grew by more than 5 MiB after the warm-up.
"""

import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from rmdd_cli.input_options import add_inputs, inputs_of
from rmdd_cli.options import add_json, add_settings, settings_of
from rmdd_cli.output import print_json, print_table
from rmdd_common.errors import InputError

_DURATIONS_S = (10, 24 * 3600)
_SPREAD = ("mean", "median", "p95", "max")
_WHOLE = {
    "cpu_percent": "CPU, % of one core",
    "system_cpu_percent": "Whole system's CPU, %",
    "pss_mib": "Memory (PSS), MiB",
    "temperature_c": "Temperature, °C",
}


def configure(parser: ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument(
        "--duration", type=float, default=1800.0, metavar="SECONDS", help="(default: 1800)"
    )
    add_settings(parser)
    add_json(parser)


def run(args: Namespace) -> int:
    from tqdm import tqdm

    from rmdd_bringup.soak.run import soak

    shortest_s, longest_s = _DURATIONS_S
    if not shortest_s <= args.duration <= longest_s:
        raise InputError(f"--duration is {args.duration:g}; give {shortest_s} to {longest_s} s")
    with tqdm(total=round(args.duration), unit="s", disable=None, leave=False) as bar:
        result = soak(
            (sys.executable, "-m", "rmdd_cli", "run"),
            inputs_of(args),
            settings_of(args),
            args.duration,
            lambda sample: bar.update(min(round(sample.time_s), bar.total) - bar.n),
        )
    (print_json if args.json else _print)(result)
    return 1 if result["faults"] else 0


def _print(result: dict[str, Any]) -> None:
    shares = ", ".join(f"{name} {share:.0%}" for name, share in result["availability"].items())
    print(f"{result['duration_s']:.0f} s, {result['alerts']} alerts. Available: {shares}.\n")
    print_table(
        ("Stage", "Hz", *(f"{name} ms" for name in _SPREAD)),
        ((name, f["rate_hz"], *map(f.get, _SPREAD)) for name, f in result["stages"].items()),
    )
    print()
    print_table(
        ("Process", "CPU %", "PSS MiB", "Growth MiB", "Restarts"),
        ((name, *figures.values()) for name, figures in result["nodes"].items()),
    )
    print()
    print_table(
        ("", *_SPREAD),
        ((label, *result[key].values()) for key, label in _WHOLE.items() if result[key]),
    )
    print(f"\nGrowth after {result['warm_up_s']} s of warm-up: {result['growth_mib']:.1f} MiB.")
    print("\n".join(f"FAULT: {fault}" for fault in result["faults"]) or "No faults.")
