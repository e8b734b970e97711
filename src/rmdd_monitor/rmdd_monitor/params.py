"""The parameters of the alarm, store, overlay and dashboard nodes."""

from typing import Annotated

from rmdd_common import topics
from rmdd_common.errors import InputError
from rmdd_common.params import Params, about
from rmdd_monitor.names import clean_name

_ImageTopic = Annotated[str, about("The camera whose pictures are drawn on.")]


class AlarmParams(Params, frozen=True):
    section = "alarm"

    device: Annotated[str, about("Part of the loudspeaker's name; empty for the default.")] = ""
    volume: Annotated[float, about("The loudest sound, as a share of full scale.", 0.05, 1)] = 0.9
    remind_s: Annotated[float, about("Time between the chimes of a slow cause.", 10, 3600)] = 180.0
    fusion_timeout_s: Annotated[
        float, about("Silence from fusion that means monitoring has stopped.", 1.5, 60)
    ] = 3.0
    start_timeout_s: Annotated[float, about("How long fusion may take to start.", 1, 300)] = 15.0


class StoreParams(Params, frozen=True):
    section = "store"

    driver: Annotated[str, about("The driver's name; empty leaves trips unassigned.")] = ""
    vehicle: Annotated[str, about("The vehicle's name in reports; empty for the host name.")] = ""
    run_id: Annotated[str, about("Set at launch, so that restarted nodes carry on one trip.")] = ""

    def __post_init__(self) -> None:
        try:
            clean_name(self.driver)
            clean_name(self.vehicle)
        except InputError as error:
            raise ValueError(str(error)) from None


class OverlayParams(Params, frozen=True):
    section = "overlay"

    image_topic: _ImageTopic = topics.IMAGE.name
    rate_hz: Annotated[float, about("The most annotated pictures a second.", 1, 60)] = 15.5


class DashboardParams(Params, frozen=True):
    section = "dashboard"

    image_topic: _ImageTopic = topics.IMAGE.name
