"""Parameters of the graph as a whole."""

from typing import Annotated

from rmdd_common.params import Params, about

OPTIONAL_NODES = ("face", "vision", "voice", "drunk", "alarm", "store", "overlay", "recorder")


class GraphParams(Params, frozen=True):
    section = "graph"

    without: Annotated[
        tuple[str, ...], about(f"Nodes to leave out: any of {', '.join(OPTIONAL_NODES)}.")
    ] = ()

    def __post_init__(self) -> None:
        if unknown := set(self.without) - set(OPTIONAL_NODES):
            raise ValueError(f"{min(unknown)!r} is not one of {', '.join(OPTIONAL_NODES)}")
