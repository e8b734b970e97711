"""The dashboard's frame rate and CPU beside the real graph, and the cost of the monitor's nodes.

python benchmarks/monitor_live.py VIDEO [--seconds 20] [--screenshot FILE.png] [RUN OPTIONS]

The video must outlast the measurement by 10 s. Without a screen, set QT_QPA_PLATFORM=offscreen.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from itertools import pairwise

import psutil
import rclpy
from PyQt5.QtCore import QEventLoop, QTimer

from rmdd_bringup.domains import claim_domain
from rmdd_cli.output import print_table
from rmdd_common.loopback import keep_on_loopback
from rmdd_monitor.dashboard.app import start_qt
from rmdd_monitor.dashboard.live_controls import LiveControls
from rmdd_monitor.dashboard.scene import View
from rmdd_monitor.dashboard.widget import Dashboard
from rmdd_monitor.ros.dashboard_node import DashboardNode

NODES = ("rmdd_alarm", "rmdd_store", "rmdd_overlay")


def wait(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video")
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--screenshot", help="save the dashboard as it is at the end")
    args, run_options = parser.parse_known_args()
    keep_on_loopback()
    domain, _claim = claim_domain(1, "benchmark")
    os.environ["ROS_DOMAIN_ID"] = str(domain)
    _application = start_qt()
    rclpy.init()
    with tempfile.TemporaryDirectory() as home, closing(DashboardNode()) as node:
        os.environ["RMDD_HOME"] = home
        command = [sys.executable, "-m", "rmdd_cli", "run", "--input", args.video, *run_options]
        graph = psutil.Popen(command, stdout=subprocess.DEVNULL)
        try:
            node.start()
            dashboard = Dashboard(node, LiveControls(node))
            dashboard.show()
            while node.view().picture is None and graph.poll() is None:
                wait(0.05)
            measure(dashboard, [p for p in graph.children() if p.name() in NODES], args.seconds)
            if args.screenshot:
                dashboard.grab().save(args.screenshot)
        finally:
            graph.terminate()
            graph.wait()


def measure(dashboard: Dashboard, nodes: list[psutil.Process], seconds: float) -> None:
    painted: list[int] = []
    draw = dashboard.canvas.paintEvent

    def count(event: object) -> None:
        view: View = dashboard.canvas.view
        painted.append(-1 if view.picture is None else hash(view.picture[::16, ::16].tobytes()))
        draw(event)

    dashboard.canvas.paintEvent = count
    processes = {"dashboard": psutil.Process()} | {node.name(): node for node in nodes}
    before = {name: sum(process.cpu_times()[:2]) for name, process in processes.items()}
    start_s = time.monotonic()
    wait(seconds)
    seconds = time.monotonic() - start_s
    rows = [
        (
            name,
            100 * (sum(p.cpu_times()[:2]) - before[name]) / seconds,
            p.memory_full_info().pss >> 20,
        )
        for name, p in processes.items()
    ]
    print_table(("process", "% of a core", "PSS MiB"), rows)
    fresh = sum(now not in (-1, last) for last, now in pairwise(painted))
    print(f"\n{len(painted) / seconds:.1f} paints and {fresh / seconds:.1f} new pictures a second")


if __name__ == "__main__":
    main()
