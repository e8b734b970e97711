"""The sensors' channels, and the names that boards and loggers give them."""

import re
from collections.abc import Sequence

ALCOHOL = "alcohol"
CABIN_TEMP = "cabin_temp_c"
FACE_TEMP_MIN = "face_temp_min_c"
FACE_TEMP_MAX = "face_temp_max_c"
PUPIL_RATIO = "pupil_ratio"
CHANNELS = (ALCOHOL, CABIN_TEMP, FACE_TEMP_MIN, FACE_TEMP_MAX, PUPIL_RATIO)

#: What a hobby board or its logger calls the gas sensor.
GAS_SENSOR = re.compile(r"mq_?3(_\w+)?|(sensor|analog|adc|raw|gas)_?(value|reading)?|value")

_SPELLINGS = {
    ALCOHOL: r"(\w+_)?(alcohol|ethanol)(_\w+)?",
    CABIN_TEMP: r"((cabin|car|ambient)_(environment_)?)?temp(erature)?(_c)?",
    FACE_TEMP_MIN: r"(?=.*face)(?=.*min).*",
    FACE_TEMP_MAX: r"(?=.*face)(?=.*max).*",
    PUPIL_RATIO: r"pupil(_?ratio)?",
}


def channel_names(names: Sequence[str]) -> list[str]:
    """Column names as channels. A name changes only where no other could mean the same channel.

    An MQ-3 among other unknown sensors keeps its name: that table is no cabin's.
    """
    channels = list(names)
    for channel, spelling in _SPELLINGS.items():
        found = [index for index, name in enumerate(channels) if re.fullmatch(spelling, name)]
        if len(found) == 1:
            channels[found[0]] = channel
    unknown = [name for name in channels if name not in CHANNELS]
    if ALCOHOL not in channels and len(unknown) == 1 and GAS_SENSOR.fullmatch(unknown[0]):
        channels[channels.index(unknown[0])] = ALCOHOL
    return channels
