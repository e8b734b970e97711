"""Run the live graph, one process a node.

A file plays in real time, with its sound track, and the run ends with it. Ctrl-C ends any run.
"""

from argparse import ArgumentParser, Namespace

from rmdd_cli.input_options import add_inputs, inputs_of
from rmdd_cli.trip_options import add_trip_options, print_result, trip_settings


def configure(parser: ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument("--driver", metavar="NAME", help="whose trip and baseline this is")
    parser.add_argument("--duration", type=float, metavar="SECONDS", help="stop after this long")
    add_trip_options(parser)


def run(args: Namespace) -> None:
    from rmdd_cli.live import run_graph

    settings = trip_settings(args)
    if args.driver:
        settings = settings.updated({"store": {"driver": args.driver}})
    trip = run_graph(inputs_of(args), settings, args.duration)
    print_result(trip.result(), args.json)
