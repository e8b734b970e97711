"""Training windows: the same words in other voices, cabins and microphones."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft

from rmdd_voice.emotions import SAMPLE_RATE_HZ, WINDOW_SAMPLES, Samples
from rmdd_voice.noise import excerpt, mix

_HZ = fft.rfftfreq(WINDOW_SAMPLES, 1 / SAMPLE_RATE_HZ).astype(np.float32)
_OCTAVES = np.log2(np.maximum(_HZ, 30) / 1000)
_FRAME = SAMPLE_RATE_HZ // 50
_SPEED, _FORMANTS = 0.07, 0.2  # the greatest shifts, in octaves
_SPECTRUM = 512


def spoken_span(samples: Samples) -> tuple[int, int]:
    """The first and last sample that come within 26 dB of the loudest."""
    power = np.add.reduceat(samples**2, np.arange(0, len(samples), _FRAME))
    loud = np.flatnonzero(power >= power.max() / 400)
    return int(loud[0]) * _FRAME, int(loud[-1] + 1) * _FRAME


class Augmenter:
    def __init__(self, noises: Sequence[Samples], rng: np.random.Generator) -> None:
        self._noises, self._rng = noises, rng

    def window(self, samples: Samples, overhang_s: float = 0.6) -> Samples:
        """A window that reaches up to `overhang_s` past the speech, a little faster or slower."""
        length = self._stretched(_SPEED)
        first, last = spoken_span(samples)
        overhang = overhang_s * SAMPLE_RATE_HZ
        low, high = sorted((first - overhang, last + overhang - length))
        start = int(self._rng.uniform(low, high)) + length
        return fft.irfft(self._spectrum(np.pad(samples, length)[start : start + length]))

    def degraded(self, window: Samples) -> Samples:
        """The same window, moment for moment, as another voice in a car might give it."""
        rng = self._rng
        if rng.random() < 0.6:
            window = self._revoiced(window)
        if rng.random() < 0.3:
            window = fft.irfft(fft.rfft(window) * fft.rfft(self._echoes(), WINDOW_SAMPLES))
        if rng.random() < 0.6:
            window = mix(window, self._background(), rng.uniform(-5, 25))
        return self._recorded(window)

    def no_speech(self) -> Samples:
        window = self._background()
        if self._rng.random() < 0.4:
            window = mix(window, self._background(), self._rng.uniform(0, 20))
        return self._recorded(window)

    def _revoiced(self, samples: Samples) -> Samples:
        """With a longer or shorter vocal tract: the formants move, and pitch and pace stay."""
        half = _SPECTRUM // 2
        taper = np.sin(np.pi * (np.arange(_SPECTRUM, dtype=np.float32) + 0.5) / _SPECTRUM)
        frames = sliding_window_view(np.pad(samples, (half, _SPECTRUM)), _SPECTRUM)[::half]
        spectra = fft.rfft(frames * taper)
        cepstra = fft.dct(np.log(np.abs(spectra) + 1e-7), type=1)[:, :24]  # below any pitch period
        envelope = fft.idct(cepstra, type=1, n=half + 1)
        bins = np.arange(half + 1) * 2 ** self._rng.uniform(-_FORMANTS, _FORMANTS)
        change = envelope[:, np.minimum(bins.round().astype(int), half)] - envelope
        frames = fft.irfft(spectra * np.exp(change.clip(-2, 2))) * taper
        return (frames[1:, :half] + frames[:-1, half:]).ravel()[: len(samples)]

    def _stretched(self, octaves: float) -> int:
        """How many samples to play in a window's time, which shifts pitch, formants and pace."""
        return fft.next_fast_len(int(WINDOW_SAMPLES * 2 ** self._rng.uniform(-octaves, octaves)))

    @staticmethod
    def _spectrum(samples: Samples) -> NDArray[np.complex64]:
        spectrum = fft.rfft(samples)[: len(_HZ)]
        return np.pad(spectrum, (0, len(_HZ) - len(spectrum)))

    def _echoes(self) -> Samples:
        decay_s = self._rng.uniform(0.05, 0.5)
        time_s = np.arange(int(decay_s * SAMPLE_RATE_HZ)) / SAMPLE_RATE_HZ
        response = self._rng.standard_normal(len(time_s)) * 1e-3 ** (time_s / decay_s)
        response[0] = np.linalg.norm(response) * self._rng.uniform(0.7, 4)
        return response.astype(np.float32)

    def _background(self) -> Samples:
        rng = self._rng
        if self._noises and rng.random() < 0.75:
            noise = self._noises[rng.integers(len(self._noises))]
            spectrum = self._spectrum(excerpt(noise, self._stretched(0.8), rng))
            slope_db = rng.uniform(-4, 3)
        else:
            spectrum = fft.rfft(rng.standard_normal(WINDOW_SAMPLES, np.float32))
            slope_db = rng.uniform(-9, 1)
        window = fft.irfft(spectrum * self._colour(slope_db, 4))
        if rng.random() < 0.25:  # the stream begins or ends
            window[:: rng.choice([-1, 1])][: rng.integers(WINDOW_SAMPLES * 3 // 4)] = 0
        return window

    def _colour(self, slope_db: float, ripple_db: float) -> Samples:
        """A smooth random frequency response, with a slope by the octave."""
        knots = np.arange(-5, 4)
        gain_db = slope_db * knots + self._rng.normal(0, ripple_db, len(knots))
        return np.interp(_OCTAVES, knots, 10 ** (gain_db / 20)).astype(np.float32)

    def _recorded(self, window: Samples) -> Samples:
        """Through a microphone that colours, and may be narrow or clip."""
        rng = self._rng
        response = self._colour(rng.normal(0, 0.7), 2)
        if rng.random() < 0.25:
            top_hz = rng.choice([3800, rng.uniform(3400, 7600)])
            response *= np.clip((top_hz - _HZ) / 400 + 0.5, 0, 1)
        if rng.random() < 0.15:
            response *= np.minimum(_HZ / rng.uniform(80, 300), 1) ** 2
        window = fft.irfft(fft.rfft(window) * response)
        window /= np.abs(window).max() + 1e-20
        if rng.random() < 0.1:
            window = np.clip(window * rng.uniform(1, 4), -1, 1)
        return window
