"""The sensor node's parameters."""

from typing import Annotated

from rmdd_common.params import Params, about


class SensorParams(Params, frozen=True):
    section = "sensors"

    sources: Annotated[
        tuple[str, ...],
        about("Serial ports, IIO devices, thermal arrays or CSV files; see docs/alcohol.md."),
    ] = ()
    rate_hz: Annotated[float, about("The most rows published in a second.", 0.5, 20)] = 2.0
