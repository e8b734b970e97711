"""Speech with noise added at a chosen signal-to-noise ratio."""

from pathlib import Path

import numpy as np

from rmdd_common.errors import InputError
from rmdd_io.media import read_samples
from rmdd_voice.emotions import Samples


def read_noise(path: Path) -> Samples:
    noise = read_samples(path)
    if not noise.std():
        raise InputError(f"{path}: holds only silence; name a recording of noise")
    return noise


def excerpt(noise: Samples, length: int, rng: np.random.Generator) -> Samples:
    """`length` samples from a random place, going round at the end."""
    return noise.take(rng.integers(len(noise)) + np.arange(length), mode="wrap")


def mix(speech: Samples, noise: Samples, snr_db: float) -> Samples:
    """The ratio is of mean power over the whole length. The sum is scaled down if it would clip."""
    gain = float(speech.std()) / max(float(noise.std()), 1e-12) * 10 ** (-snr_db / 20)
    mixed = speech + gain * noise
    return mixed / max(float(np.abs(mixed).max()), 1.0)
