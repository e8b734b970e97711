"""Keeps runs out of each other's ROS domain."""

import os
import socket

from rmdd_common.errors import InputError

_DOMAINS = 102  # ports of higher domains collide with Linux's ephemeral range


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
