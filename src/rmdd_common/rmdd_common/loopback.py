"""Keeps DDS on this computer, unless the user has opened it."""

import os
import sys

from rmdd_common.errors import InputError
from rmdd_common.paths import CONFIG

NETWORK_VARIABLE = "RMDD_NETWORK"
"""Set to `open`, it leaves the environment's own middleware and discovery in force."""

PICTURE_PUBLISHERS = ("camera", "player", "overlay")

# Each of these would let a node reach past loopback, whatever the profile says.
_OPENINGS = (
    "FASTDDS_BUILTIN_TRANSPORTS",
    "FASTDDS_DEFAULT_PROFILES_FILE",
    "FASTDDS_ENVIRONMENT_FILE",
    "ROS_DISCOVERY_SERVER",
    "ROS_LOCALHOST_ONLY",
    "ROS_STATIC_PEERS",
)


def loopback_environment(pictures: bool = False) -> dict[str, str]:
    """For a process that may publish raw `pictures`, a larger shared-memory segment."""
    profile = CONFIG / ("fastdds_loopback_pictures.xml" if pictures else "fastdds_loopback.xml")
    if not profile.is_file():  # Fast DDS would carry on without it, on every interface
        raise InputError(f"{profile}: missing; install RMDD again")
    return {
        "AMENT_PREFIX_PATH": os.environ.get("AMENT_PREFIX_PATH", sys.prefix),
        "RMW_IMPLEMENTATION": "rmw_fastrtps_cpp",  # other middlewares ignore the profile
        "FASTRTPS_DEFAULT_PROFILES_FILE": str(profile),
        "SKIP_DEFAULT_XML_FILE": "1",
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT",
    }


def keep_on_loopback(pictures: bool = False) -> None:
    """Call before ROS starts in this process."""
    os.environ.setdefault("AMENT_PREFIX_PATH", sys.prefix)
    if os.environ.get(NETWORK_VARIABLE) == "open":
        return
    for name in _OPENINGS:
        os.environ.pop(name, None)
    os.environ.update(loopback_environment(pictures))
