import sys
from types import SimpleNamespace

import numpy as np
import pytest

from rmdd_io.microphone import Microphone


class PortAudio:
    """sounddevice with one stereo microphone of 48 kHz only, which is listed only at start."""

    class PortAudioError(Exception):
        pass

    def __init__(self):
        self.plugged = self.listed = False
        self.callback = None

    def _terminate(self):
        self.listed = False

    def _initialize(self):
        self.listed = self.plugged

    @property
    def default(self):
        return SimpleNamespace(device={"input": 3 if self.listed else -1})

    def query_devices(self, device, kind):
        return {"name": "USB", "index": 3, "default_samplerate": 48e3, "max_input_channels": 2}

    def InputStream(self, samplerate, callback, **_):
        if samplerate != 48_000:
            raise self.PortAudioError("Invalid sample rate")
        self.callback = callback
        return SimpleNamespace(
            start=lambda: None, close=lambda **_: setattr(self, "callback", None)
        )

    def deliver(self, left, right):
        block = np.tile(np.float32([left, right]), (2400, 1))
        self.callback(block, len(block), None, SimpleNamespace(input_overflow=False))


@pytest.fixture
def portaudio(monkeypatch):
    monkeypatch.setitem(sys.modules, "sounddevice", PortAudio())
    return sys.modules["sounddevice"]


def test_a_microphone_that_refuses_16_khz_is_opened_at_its_own_rate(portaudio):
    portaudio.plugged = True
    microphone = Microphone("")
    microphone.read(0)
    portaudio.deliver(0.2, 0.4)
    portaudio.deliver(0.2, 0.4)
    sound = microphone.read(1)
    assert sound.sample_rate_hz == 48_000 and sound.end_s <= 1
    assert sound.samples == pytest.approx(np.full(4800, 0.3))


def test_absent_then_plugged_in_then_unplugged_then_back(portaudio):
    microphone = Microphone("")
    assert microphone.read(0) is None and "no microphone" in microphone.trouble
    for start_s in (10, 20):
        portaudio.plugged = True
        microphone.read(start_s)
        portaudio.deliver(0, 0)
        assert microphone.read(start_s + 1) and not microphone.trouble
        portaudio.plugged = False
        assert microphone.read(start_s + 4) is None and "no sound" in microphone.trouble
        assert portaudio.callback is None
