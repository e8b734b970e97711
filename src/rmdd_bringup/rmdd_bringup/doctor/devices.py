"""Whether the microphone, the loudspeaker and the sensors work."""

import time
from collections.abc import Iterator
from contextlib import closing

import numpy as np

from rmdd_bringup.doctor.finding import Finding
from rmdd_io.microphone import Microphone
from rmdd_io.microphone_params import MicrophoneParams
from rmdd_io.sensor_channels import ALCOHOL
from rmdd_io.sensor_hub import probe
from rmdd_io.sensor_params import SensorParams
from rmdd_monitor.alarm.speaker import Speaker
from rmdd_monitor.alarm.tunes import TUNES
from rmdd_monitor.params import AlarmParams

_LISTEN_S = 0.5
_MUTE = 1e-4  # -80 dBFS: under any live microphone's own hiss


def check_microphone(params: MicrophoneParams) -> Iterator[Finding]:
    with closing(Microphone(params.device)) as microphone:
        while not (sound := microphone.read(time.monotonic())) and not microphone.trouble:
            time.sleep(_LISTEN_S)
    if sound is None:
        yield Finding("microphone", "warning", microphone.trouble)
    elif (level := float(np.std(sound.samples))) < _MUTE:
        yield Finding(
            "microphone", "warning", f"{microphone.name} is silent; unmute it in alsamixer"
        )
    else:
        yield Finding("microphone", "ok", f"{microphone.name}: {20 * np.log10(level):.0f} dBFS")


def check_loudspeaker(params: AlarmParams) -> Iterator[Finding]:
    tune = TUNES["notice_chime"]
    with closing(Speaker(params.device, params.volume)) as speaker:
        speaker.play(tune)
        if speaker.playing:
            time.sleep(tune.opening_s)
    if speaker.trouble:
        yield Finding("loudspeaker", "fault", speaker.trouble)
    else:
        yield Finding("loudspeaker", "ok", "played a chime; if you heard none, set alarm.device")


def check_sensors(params: SensorParams) -> Iterator[Finding]:
    values, troubles = probe(params.sources)
    yield from (Finding("sensors", "warning", trouble) for trouble in troubles)
    if ALCOHOL in values:
        yield Finding("sensors", "ok", ", ".join(f"{k} {v:.4g}" for k, v in values.items()))
    elif not troubles:
        yield Finding("sensors", "warning", "no value of the MQ-3 arrives; see docs/alcohol.md")
