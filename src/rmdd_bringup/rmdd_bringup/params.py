"""Parameters of the graph as a whole."""

from typing import Annotated, Literal

from rmdd_common.params import Params, about

OPTIONAL_NODES = ("face", "vision", "voice", "drunk", "alarm", "store", "overlay", "recorder")


class GraphParams(Params, frozen=True):
    section = "graph"

    without: Annotated[
        tuple[str, ...], about(f"Nodes to leave out: any of {', '.join(OPTIONAL_NODES)}.")
    ] = ()
    network: Annotated[
        Literal["loopback", "open"],
        about(
            "With open, the environment's own middleware, profile and discovery range apply, and "
            "every computer that they reach can read the cabin's picture and sound."
        ),
    ] = "loopback"

    def __post_init__(self) -> None:
        if unknown := set(self.without) - set(OPTIONAL_NODES):
            raise ValueError(f"{min(unknown)!r} is not one of {', '.join(OPTIONAL_NODES)}")
