"""What the branches take in: stamped pictures, sound and sensor values."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.uint8]
"""Height × width × 3, in BGR order."""

MAX_PIXELS = 8192 * 4320
"""Larger pictures are refused before they are decoded."""


@dataclass(frozen=True)
class Frame:
    time_s: float
    image: Picture


@dataclass(frozen=True)
class Sound:
    """A block of mono samples in [-1, 1]; `time_s` is that of the first."""

    time_s: float
    samples: NDArray[np.float32]
    sample_rate_hz: int

    @property
    def end_s(self) -> float:
        return self.time_s + len(self.samples) / self.sample_rate_hz


@dataclass(frozen=True)
class SensorRow:
    time_s: float
    channels: Mapping[str, float]
