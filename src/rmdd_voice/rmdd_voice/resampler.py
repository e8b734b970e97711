"""A stream of sound at any rate, as 16 kHz."""

from typing import Any

import numpy as np

from rmdd_common.inputs import Sound
from rmdd_voice.emotions import SAMPLE_RATE_HZ


class Resampler:
    def __init__(self) -> None:
        self._rate_hz = SAMPLE_RATE_HZ
        self._filter: Any = None

    def convert(self, sound: Sound) -> Sound:
        if sound.sample_rate_hz == SAMPLE_RATE_HZ or not len(sound.samples):
            return sound
        import av  # sound from files is at 16 kHz already

        if sound.sample_rate_hz != self._rate_hz:
            self._rate_hz = sound.sample_rate_hz
            self._filter = av.AudioResampler("flt", "mono", SAMPLE_RATE_HZ)
        frame = av.AudioFrame.from_ndarray(sound.samples[None], format="flt", layout="mono")
        frame.sample_rate = sound.sample_rate_hz
        blocks = [block.to_ndarray()[0] for block in self._filter.resample(frame)]
        return Sound(sound.time_s, np.concatenate([sound.samples[:0], *blocks]), SAMPLE_RATE_HZ)
