"""Cuts a stream of sound into overlapping windows, and finds the speech in them."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from rmdd_common.inputs import Sound
from rmdd_voice.activity import CHUNK_S, CHUNK_SAMPLES, bursts, open_detector
from rmdd_voice.emotions import SAMPLE_RATE_HZ, WINDOW_S, WINDOW_SAMPLES, Samples
from rmdd_voice.params import VoiceParams

NO_SPEECH = "no speech"
CLIPPED = "the sound is clipped; turn the microphone's gain down"

_CHUNKS = WINDOW_SAMPLES // CHUNK_SAMPLES
_MAX_GAP_S = 1.0
_MAX_FLAT_SHARE = 0.25  # of the speech


@dataclass(frozen=True)
class Window:
    end_s: float
    samples: Samples
    speech_share: float
    spoken_s: tuple[float, float]
    """When its speech begins and ends."""
    reason: str
    """Why it is not worth a verdict; empty when it is."""
    doubtful: bool = False
    """The detector heard no speech, and a burst of sound stands in for it."""


class Windows:
    """Takes 16 kHz sound. Before the stream begins, and across a gap in it, there is silence."""

    def __init__(self, params: VoiceParams) -> None:
        self._detector = open_detector(params)
        self._hop = round(params.hop_s * SAMPLE_RATE_HZ)
        self._min_chunks = params.min_speech_s / CHUNK_S
        self._end_s: float
        self._due: int
        self._restart(0.0)

    def push(self, sound: Sound) -> Iterator[Window]:
        if abs(sound.time_s - self._end_s) > _MAX_GAP_S:
            self._restart(sound.time_s)
        self._end_s, rest = sound.time_s, sound.samples
        while len(rest):
            piece, rest = rest[: self._due], rest[self._due :]
            self._take(piece)
            if not self._due:
                self._due = self._hop
                yield self._window()

    def of_recording(self, blocks: Iterable[Samples]) -> Iterator[Window]:
        """The windows of one whole recording, up to the one that has its end in the middle."""
        self._restart(0.0)
        for block in blocks:
            yield from self.push(Sound(self._end_s, block, SAMPLE_RATE_HZ))
        silence = np.zeros(max(WINDOW_SAMPLES // 2, self._due), np.float32)
        yield from self.push(Sound(self._end_s, silence, SAMPLE_RATE_HZ))

    def _restart(self, time_s: float) -> None:
        self._detector.reset()
        # Longer than a window by the part of a chunk that may be waiting for the detector.
        self._samples: Samples = np.zeros(WINDOW_SAMPLES + CHUNK_SAMPLES, np.float32)
        self._speech = deque([False] * _CHUNKS, _CHUNKS)
        self._begun_s = self._end_s = time_s
        self._due = self._hop
        self._unheard = 0

    def _take(self, piece: Samples) -> None:
        self._samples = np.concatenate([self._samples[len(piece) :], np.nan_to_num(piece)])
        self._end_s += len(piece) / SAMPLE_RATE_HZ
        self._due -= len(piece)
        self._unheard += len(piece)
        while self._unheard >= CHUNK_SAMPLES:
            chunk = self._samples[-self._unheard :][:CHUNK_SAMPLES]
            self._speech.append(self._detector.is_speech(chunk))
            self._unheard -= CHUNK_SAMPLES

    def _window(self) -> Window:
        samples = self._samples[-WINDOW_SAMPLES:]
        spoken = np.flatnonzero(self._speech)
        if doubtful := len(spoken) < self._min_chunks:
            spoken = np.flatnonzero(bursts(samples[-_CHUNKS * CHUNK_SAMPLES :]))
        share = len(spoken) / _CHUNKS
        if len(spoken) < self._min_chunks:
            return Window(self._end_s, samples, 0.0, (self._end_s, self._end_s), NO_SPEECH)
        start_s = self._end_s - WINDOW_S
        first_s, last_s = (start_s + int(n) * CHUNK_S for n in (spoken[0], spoken[-1] + 1))
        reason = CLIPPED if flat_share(samples) > _MAX_FLAT_SHARE * share else ""
        spoken_s = max(first_s, self._begun_s), last_s
        return Window(self._end_s, samples, share, spoken_s, reason, doubtful)


def flat_share(samples: Samples) -> float:
    """The share of samples near the ceiling, wherever that lies and though a codec ripples it."""
    sizes = np.abs(samples[::3])
    rank = len(sizes) // 100
    return float(np.mean(sizes > 0.6 * np.partition(sizes, -rank)[-rank]))
