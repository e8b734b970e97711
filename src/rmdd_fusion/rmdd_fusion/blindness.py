"""The timer on availability behind `monitoring_degraded`."""

from collections.abc import Sequence

from rmdd_common.readings import Reading
from rmdd_fusion.inbox import STALE
from rmdd_fusion.params import FusionParams

_DEVICE_OF = {"face": "camera", "behavior": "camera", "voice": "microphone", "alcohol": "sensors"}
_RECOVERY_RATE = 2.0  # so that a stray good window does not restart the wait


class Blindness:
    """A branch that is merely idle, like voice in silence, is not blind; a dead one is."""

    def __init__(self, params: FusionParams) -> None:
        self._limit_s = params.degraded_s
        self._expected = {"face"} if params.expect_face else set()
        self._blind_s = dict.fromkeys(_DEVICE_OF.values(), 0.0)

    def update(self, elapsed_s: float, readings: Sequence[Reading]) -> dict[str, str]:
        """The devices that have been blind for too long, each with its reason."""
        reasons: dict[str, str] = {}
        for reading in readings:
            if reading.available:
                if reading.branch == "alcohol":  # once warm, it has no reason to be idle
                    self._expected.add(reading.branch)
            elif reading.reason == STALE or reading.branch in self._expected:
                reasons.setdefault(
                    _DEVICE_OF[reading.branch], f"{reading.branch}: {reading.reason}"
                )
        for device, blind_s in self._blind_s.items():
            step_s = elapsed_s if device in reasons else -_RECOVERY_RATE * elapsed_s
            self._blind_s[device] = min(max(blind_s + step_s, 0.0), self._limit_s)
        return {d: reason for d, reason in reasons.items() if self._blind_s[d] >= self._limit_s}
