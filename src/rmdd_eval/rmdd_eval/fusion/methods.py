"""The methods of the paper's Table 6, and the values among which each may choose."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

RHO = "phone_reliability"
THRESHOLD = "alert_threshold"

#: The configured value of each parameter is a candidate too.
GRID = {
    "object_threshold": (0.05, 0.25, 0.5, 0.75),
    "object_memory_s": (0.0, 1.0, 3.0, 8.0),
    "behavior_threshold": (0.1, 0.3, 0.5),
    "max_boost": (0.0, 0.25, 0.5),
    "face_weight": (0.7, 0.85, 1.0),
    "voice_weight": (0.0, 0.2, 0.4, 0.6),
    THRESHOLD: (0.45, 0.55, 0.65, 0.75, 0.85),
}

_OBJECTS = ("object_threshold", "object_memory_s")
_BOOST = (*_OBJECTS, "behavior_threshold", "max_boost")
_HRG = {"rule": "hrg_bfv"}


@dataclass(frozen=True)
class Method:
    """What is neither `fixed` nor `tuned` stays as configured."""

    title: str
    fixed: Mapping[str, Any] = field(default_factory=dict)
    tuned: tuple[str, ...] = ()
    estimates_rho: bool = False


METHODS = {
    "legacy": Method(
        "Historical frozen hard gate",
        {
            "rule": "legacy",
            "object_threshold": 0.05,
            "object_memory_s": 8.0,
            "face_weight": 1.0,
            "voice_weight": 0.4,
            "alcohol_weight": 1.0,
            THRESHOLD: 0.65,
        },
    ),
    "hard_gate": Method("Outer-fold hard gate", {"rule": "legacy"}, (*_OBJECTS, THRESHOLD)),
    "no_object_veto": Method("No object veto", _HRG | {"max_boost": 0.0}, (THRESHOLD,)),
    "fixed_boost": Method("Fixed object boost", _HRG | {RHO: 1.0}, (*_BOOST, THRESHOLD)),
    "reliability_boost": Method("Reliability object boost", _HRG, (*_BOOST, THRESHOLD), True),
    "hrg_bfv": Method("Complete HRG-BFV", _HRG, tuple(GRID), True),
    "configured": Method("As configured, with no search"),
}
