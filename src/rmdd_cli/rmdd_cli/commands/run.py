"""Run the live graph, one process a node.

A file plays in real time, with its sound track, and the run ends with it. Ctrl-C ends any run.
"""

from argparse import ArgumentParser, Namespace

from rmdd_cli.trip_options import add_trip_options, print_result, trip_settings


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--input",
        default="",
        metavar="FILE|DEVICE|URL",
        help="a video, a bag, a V4L2 device (default: /dev/video0), a stream, "
        "topic:NAME for any ROS camera, or none",
    )
    parser.add_argument(
        "--audio",
        default="",
        metavar="FILE|DEVICE",
        help="a sound file, a microphone, or none (default: the file's track, or the microphone)",
    )
    parser.add_argument(
        "--sensors",
        action="append",
        default=[],
        metavar="SOURCE",
        help="a CSV file, or a live sensor; may be repeated (see docs/alcohol.md)",
    )
    parser.add_argument("--driver", metavar="NAME", help="whose trip and baseline this is")
    parser.add_argument("--duration", type=float, metavar="SECONDS", help="stop after this long")
    add_trip_options(parser)


def run(args: Namespace) -> None:
    from rmdd_bringup.graph import Inputs
    from rmdd_cli.live import run_graph

    settings = trip_settings(args)
    if args.driver:
        settings = settings.updated({"store": {"driver": args.driver}})
    trip = run_graph(Inputs(args.input, args.audio, tuple(args.sensors)), settings, args.duration)
    print_result(trip.result(), args.json)
