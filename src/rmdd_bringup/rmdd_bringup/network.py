"""Keeps DDS on this computer, and runs out of each other's way."""

import os
import socket
import sys

from rmdd_common.errors import InputError
from rmdd_common.paths import CONFIG

# Each of these would let a node reach past loopback, whatever the profile says.
_OPENINGS = (
    "FASTDDS_BUILTIN_TRANSPORTS",
    "FASTDDS_DEFAULT_PROFILES_FILE",
    "FASTDDS_ENVIRONMENT_FILE",
    "ROS_DISCOVERY_SERVER",
    "ROS_LOCALHOST_ONLY",
    "ROS_STATIC_PEERS",
)
_DOMAINS = 102  # ports of higher domains collide with Linux's ephemeral range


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
    for name in _OPENINGS:
        os.environ.pop(name, None)
    os.environ.update(loopback_environment(pictures))


def wanted_domain() -> int:
    text = os.environ.get("ROS_DOMAIN_ID") or "0"
    if not text.isdecimal() or int(text) > 232:
        raise InputError(f"ROS_DOMAIN_ID is {text!r}; set it to a number from 0 to 232")
    return int(text)


def claim_domain(first: int, purpose: str = "run") -> tuple[int, socket.socket]:
    """The first domain from `first` that no other run holds, and the claim to keep open.

    Two graphs in one domain would hear each other's cameras. The claim is an abstract socket, which
    the kernel frees however its holder ends.
    """
    for domain in (first, *((first + step) % _DOMAINS for step in range(1, _DOMAINS))):
        claim = socket.socket(socket.AF_UNIX)
        try:
            claim.bind(f"\0rmdd-{purpose}-{domain}")
        except OSError:
            claim.close()
        else:
            return domain, claim
    raise InputError("every ROS domain is taken by another run; stop some of them")
