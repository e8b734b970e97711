"""The face node's parameters."""

from typing import Annotated

from rmdd_common import topics
from rmdd_common.params import Params, about


class FaceParams(Params, frozen=True):
    section = "face"

    image_topic: Annotated[str, about("The camera that sees the driver's face.")] = (
        topics.IMAGE.name
    )
    rate_hz: Annotated[float, about("Frames analysed a second, at most.", 1, 120)] = 15.5
