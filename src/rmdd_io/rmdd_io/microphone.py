"""A microphone that may be absent, unplugged and plugged in again."""

import time
from collections import deque
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rmdd_common.inputs import Sound

_BLOCK_S = 0.05
_BACKLOG_S = 2.0
_SILENT_S = 2.0
_RETRY_S = 3.0


class Microphone:
    """Opens the device at its own rate, since many refuse any other."""

    def __init__(self, device: str) -> None:
        self.trouble = ""
        """Why there is no sound; empty while there is."""
        self.name = ""
        self.overflows = 0
        self._device = int(device) if device.isdecimal() else device or None
        self._stream: Any = None
        self._rate_hz = 0
        self._blocks: deque[tuple[float, NDArray[np.float32]]] = deque(
            maxlen=round(_BACKLOG_S / _BLOCK_S)
        )
        self._tried_s = self._heard_s = -inf

    def read(self, now_s: float) -> Sound | None:
        """The sound since the last call, mixed down. Opens and reopens the device as needed."""
        if self._blocks:
            taken = [self._blocks.popleft() for _ in range(len(self._blocks))]
            samples = np.concatenate([block for _, block in taken]).mean(axis=1)
            self._heard_s, self.trouble = now_s, ""
            age_s = time.monotonic() - taken[-1][0] + len(samples) / self._rate_hz
            return Sound(now_s - age_s, samples, self._rate_hz)
        if self._stream and now_s - self._heard_s > _SILENT_S:
            self.trouble = f"{self.name} delivers no sound; check its cable"
            self.close()
        elif not self._stream and now_s - self._tried_s >= _RETRY_S:
            self._tried_s = self._heard_s = now_s
            self._open()
        return None

    def close(self) -> None:
        if self._stream:
            self._stream.close(ignore_errors=True)
        self._stream = None

    def _open(self) -> None:
        try:
            import sounddevice
        except OSError as error:
            self.trouble = f"{error}; install libportaudio2"
            return
        try:
            # PortAudio lists the devices only as it starts.
            sounddevice._terminate()
            sounddevice._initialize()
            if self._device is None and sounddevice.default.device["input"] < 0:
                raise ValueError("there is none")
            info = sounddevice.query_devices(self._device, "input")
            self.name, self._rate_hz = info["name"], round(info["default_samplerate"])
            self._stream = sounddevice.InputStream(
                device=info["index"],
                samplerate=self._rate_hz,
                channels=min(info["max_input_channels"], 2),
                dtype="float32",
                blocksize=round(_BLOCK_S * self._rate_hz),
                callback=self._on_block,
            )
            self._stream.start()
        except (sounddevice.PortAudioError, ValueError) as error:
            self.close()
            cause = " ".join(str(error).split())
            self.trouble = f"no microphone can be opened ({cause}); plug one in, or name another"

    def _on_block(self, block: NDArray[np.float32], frames: int, times: Any, status: Any) -> None:
        self.overflows += status.input_overflow
        self._blocks.append((time.monotonic(), block.copy()))
