"""The options that name the live graph's inputs."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rmdd_bringup.graph import Inputs


def add_inputs(parser: ArgumentParser) -> None:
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


def inputs_of(args: Namespace) -> "Inputs":
    from rmdd_bringup.graph import Inputs

    return Inputs(args.input, args.audio, tuple(args.sensors))
