"""The alarm's sounds.

They are steady tones between 0.6 and 2.1 kHz: above road noise, within a small loudspeaker's
range, and unlike any voice.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]

_EDGE_S = 0.005  # a sharper edge clicks


@dataclass(frozen=True)
class Note:
    pitch_hz: float
    length_s: float
    pause_s: float
    loudness: float
    rings: bool = False
    """Dies away like a bell."""

    def render(self, rate_hz: int) -> Samples:
        time_s = np.arange(round(self.length_s * rate_hz)) / rate_hz
        phase = 2 * np.pi * self.pitch_hz * time_s
        # The overtone carries to ears that have lost the fundamental's band.
        tone = 0.85 * np.sin(phase) + 0.15 * np.sin(3 * phase)
        envelope = np.minimum(np.minimum(time_s, self.length_s - time_s) / _EDGE_S, 1)
        if self.rings:
            envelope *= np.exp(-3 * time_s / self.length_s)
        pause = np.zeros(round(self.pause_s * rate_hz))
        return np.concatenate([self.loudness * envelope * tone, pause]).astype(np.float32)


@dataclass(frozen=True)
class Tune:
    """An opening, then a loop that repeats until the tune is stopped. A chime has no loop."""

    opening: tuple[Note, ...]
    loop: tuple[Note, ...] = ()

    @property
    def opening_s(self) -> float:
        return sum(note.length_s + note.pause_s for note in self.opening)

    def render(self, rate_hz: int) -> tuple[Samples, Samples]:
        """The opening and the loop."""
        return _render(self.opening, rate_hz), _render(self.loop, rate_hz)


def _render(notes: tuple[Note, ...], rate_hz: int) -> Samples:
    return np.concatenate([np.empty(0, np.float32), *(note.render(rate_hz) for note in notes)])


def _chime(pitches_hz: tuple[float, ...], loudness: float) -> Tune:
    *first, last = pitches_hz
    notes = [Note(pitch_hz, 0.22, 0, loudness, rings=True) for pitch_hz in first]
    return Tune((*notes, Note(last, 0.55, 0.15, loudness, rings=True)))


def _beeps(loudness: float, pause_s: float) -> tuple[Note, ...]:
    return Note(1047, 0.13, 0.06, loudness), Note(1047, 0.13, pause_s, loudness)


def _siren(loudness: float, pause_s: float) -> tuple[Note, ...]:
    return tuple(Note(pitch_hz, 0.09, pause_s, loudness) for pitch_hz in (2093, 1568) * 3)


TUNES = {
    "notice_chime": _chime((880,), 0.4),
    "warning_chime": _chime((784, 988, 1175), 0.65),
    "blind": _chime((1175, 880, 622), 0.55),
    "warning": Tune(_beeps(0.4, 0.7) + _beeps(0.5, 0.55) + _beeps(0.62, 0.4), _beeps(0.75, 0.25)),
    "critical": Tune(_siren(0.8, 0.07) + _siren(0.9, 0.045), _siren(1.0, 0.02)),
}
