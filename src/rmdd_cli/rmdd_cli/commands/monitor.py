"""Show the dashboard: of the running graph, or of a bag, with a time slider."""

import re
from argparse import ArgumentParser, Namespace
from pathlib import Path

from rmdd_bringup.domains import wanted_domain
from rmdd_cli.options import add_settings, settings_of
from rmdd_common.errors import InputError
from rmdd_monitor.params import DashboardParams, OverlayParams

_ROS_NAME = re.compile(r"/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*", re.ASCII)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("bag", metavar="BAG", type=Path, nargs="?", help="default: the live graph")
    parser.add_argument("--image-topic", metavar="TOPIC", help="the camera to show")
    parser.add_argument("--namespace", metavar="NAME", default="", help="the live graph's")
    parser.add_argument("--full-screen", action="store_true", help="for the screen in the cab")
    add_settings(parser)


def run(args: Namespace) -> None:
    image_topic = args.image_topic or settings_of(args).get(OverlayParams).image_topic
    namespace = args.namespace.strip("/")
    for name in filter(None, (image_topic, namespace)):
        if not _ROS_NAME.fullmatch(name):
            raise InputError(f"{name!r} is not a ROS name; use letters, digits, _ and /")
    if args.bag:
        from rmdd_monitor.dashboard.app import show_bag

        show_bag(args.bag, image_topic, args.full_screen)
        return
    wanted_domain()
    from rmdd_monitor.ros.live_dashboard import show_live

    show_live(DashboardParams(image_topic), f"/{namespace}", args.full_screen)
