"""The loudspeaker. Its stream stays open, to start at once, and runs only while it plays."""

from typing import Any

import numpy as np

from rmdd_monitor.alarm.tunes import Samples, Tune

_LATENCY_S = 0.04  # the buffer: short enough to stop in time, long enough for a busy Pi


class Speaker:
    """Never raises: when the device is missing or fails, `trouble` says so."""

    def __init__(self, device: str, volume: float) -> None:
        self._device = device
        self._volume = volume
        self._stream: Any = None
        self._portaudio: Any = None
        self._queued = self._loop = np.empty(0, np.float32)
        self.trouble = ""
        self.open()

    def open(self) -> None:
        """Look for the device, which may have been plugged in since the last try."""
        self.close()
        try:
            import sounddevice
        except OSError:
            self.trouble = "alerts are silent: PortAudio is missing; install libportaudio2"
            return
        try:
            if self._portaudio:  # PortAudio lists the devices only when it starts
                sounddevice._terminate()
                sounddevice._initialize()
            self._portaudio = sounddevice
            self._stream = sounddevice.OutputStream(
                device=self._device or None, channels=1, latency=_LATENCY_S, callback=self._fill
            )
            self.trouble = ""
        except (sounddevice.PortAudioError, ValueError):
            named = f" named {self._device!r}" if self._device else ""
            self.trouble = f"alerts are silent: no loudspeaker{named} can be opened; connect one"

    @property
    def playing(self) -> bool:
        """False once the tune is stopped, and when the device has gone away under it."""
        return self._stream is not None and self._stream.active

    def play(self, tune: Tune) -> None:
        """Replace whatever is playing."""
        if not self._start(tune):
            self.open()
            self._start(tune)

    def stop(self) -> None:
        if self._stream is not None:
            self._stream.abort()

    def close(self) -> None:
        if self._stream is not None:
            self._stream.close()
            self._stream = None

    def _start(self, tune: Tune) -> bool:
        if self._stream is None:
            return False
        self.stop()
        self._queued, self._loop = tune.render(round(self._stream.samplerate))
        try:
            self._stream.start()
        except self._portaudio.PortAudioError as error:
            self.trouble = f"alerts are silent: {error.args[0]}; check the loudspeaker"
            self.close()
        return self._stream is not None

    def _fill(self, block: Samples, count: int, *_: object) -> None:
        while len(self._queued) < count and len(self._loop):
            self._queued = np.concatenate([self._queued, self._loop])
        due, self._queued = self._queued[:count], self._queued[count:]
        block[: len(due), 0] = self._volume * due
        block[len(due) :] = 0
