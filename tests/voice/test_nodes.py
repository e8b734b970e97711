import itertools
import time

import numpy as np
import pytest
from rmdd_msgs.msg import AlarmState, Audio
from scipy.signal import resample_poly
from std_msgs.msg import Header

from live import listening, wait_for
from rmdd_common import topics
from rmdd_common.inputs import Sound
from rmdd_common.ros.messages import audio_message
from rmdd_voice.branch import ALARM_SOUNDING
from rmdd_voice.node import NO_SOUND

pytestmark = pytest.mark.graph


def test_the_voice_node_hears_anger_at_48_khz_but_not_during_the_alarm(start, angry):
    start("rmdd_voice.node")
    samples = resample_poly(angry, 3, 1).astype(np.float32)
    blocks = itertools.cycle(np.array_split(samples, len(samples) // 2400))
    with listening(topics.VOICE) as listener:
        heard, audio = listener.heard[topics.VOICE], listener.publisher(topics.AUDIO)
        alarm = listener.publisher(topics.ALARM)

        def hears(wanted):
            audio.publish(audio_message(Sound(0, next(blocks), 48_000), Header()))
            return wanted(heard[-1])

        wait_for(lambda: heard and heard[-1].reason == NO_SOUND)
        audio.publish(Audio())  # no rate, and no samples
        wait_for(lambda: hears(lambda reading: reading.events and reading.score > 0.6))
        assert heard[-1].time_s <= time.monotonic()
        alarm.publish(AlarmState(sounding=True))
        wait_for(lambda: hears(lambda reading: reading.reason == ALARM_SOUNDING))
        alarm.publish(AlarmState(sounding=False))
        wait_for(lambda: hears(lambda reading: reading.available))


def test_real_portaudio_picks_up_a_device_that_appears(start, tmp_path, monkeypatch):
    """The device is ALSA's `null`, under a name in a configuration of the test's own."""
    devices = tmp_path / "asound.conf"
    absent = "pcm.default { type hw card 31 }\n"  # PortAudio asserts that there is a default
    devices.write_text(absent)
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(devices))
    with listening(topics.AUDIO, topics.DIAGNOSTICS) as listener:
        start("rmdd_io.microphone_node", "-p", "device:=cabin")
        trouble = wait_for(lambda: listener.diagnosis("microphone"))
        if "libportaudio2" in trouble:
            pytest.skip("needs PortAudio")
        assert "no microphone" in trouble
        devices.write_text(absent + "pcm.cabin { type null }\n")
        audio = wait_for(lambda: listener.heard[topics.AUDIO])[0]
        assert audio.sample_rate_hz > 16_000 and len(audio.samples)
        wait_for(lambda: listener.diagnosis("microphone") == "ok")
