"""Runs the live graph for a command, telling the user what happens as it goes."""

from rmdd_bringup.graph import Inputs, describe
from rmdd_bringup.supervisor import Supervisor
from rmdd_cli.trip_options import announce, say
from rmdd_common.settings import Settings
from rmdd_common.trip import Trip


def run_graph(inputs: Inputs, settings: Settings, duration_s: float | None = None) -> Trip:
    nodes = describe(inputs, settings)
    return Supervisor(nodes, announce, say).run(duration_s)
