"""The microphone node's parameters."""

from typing import Annotated

from rmdd_common.params import Params, about


class MicrophoneParams(Params, frozen=True):
    section = "microphone"

    device: Annotated[
        str, about("Part of the microphone's name, or its number; empty for the default one.")
    ] = ""
