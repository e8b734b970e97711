"""What one check found."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    check: str
    verdict: Literal["ok", "warning", "fault"]
    """With a warning the driver is still monitored and warned; with a fault, not."""
    message: str
    """What was seen and, unless that is ok, the remedy."""
