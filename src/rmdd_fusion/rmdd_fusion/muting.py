"""Which causes the vehicle's speed mutes."""

from collections.abc import Sequence

from rmdd_common.causes import LEVEL_OF
from rmdd_common.readings import Reading
from rmdd_fusion.params import FusionParams


def muted_causes(speed_mps: float, readings: Sequence[Reading], params: FusionParams) -> set[str]:
    """An unknown speed is NaN, which mutes nothing."""
    speed_kmh = speed_mps * 3.6
    if abs(speed_kmh) < params.still_kmh:
        return set(LEVEL_OF) - {"alcohol"}
    if speed_kmh < params.slow_kmh:
        # A long look behind while parking is not a collapse; shut eyes still are.
        asleep = any(reading.evidence.get("sleep", 0) > 0 for reading in readings)
        return {"distraction"} if asleep else {"distraction", "unresponsive"}
    return set()
