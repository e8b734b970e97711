"""The voice node: Audio in, Voice out."""

from typing import Any

from rmdd_common import topics
from rmdd_common.convert import sound_of
from rmdd_common.readings import VoiceReading
from rmdd_common.ros.branch_node import BranchNode
from rmdd_common.ros.process import run_node
from rmdd_voice.branch import ALARM_SOUNDING, VoiceBranch
from rmdd_voice.params import VoiceParams
from rmdd_voice.windows import NO_SPEECH

NO_SOUND = "no sound is arriving"

_RATES_HZ = range(4_000, 384_001)
_SILENT_S = 1.5


class VoiceNode(BranchNode[VoiceParams]):
    params_type = VoiceParams

    def setup(self) -> None:
        self._branch = VoiceBranch(self.params)
        self.open_branch("voice")
        self._sound_s = self.now_s()
        self.subscribe(topics.ALARM, self._on_alarm)
        self.subscribe(topics.AUDIO, self._on_audio)

    def diagnose(self) -> None:
        super().diagnose()
        if self.now_s() - self._sound_s > _SILENT_S:
            self.publish(VoiceReading(time_s=self.now_s(), available=False, reason=NO_SOUND))

    def _on_alarm(self, state: Any) -> None:
        self._branch.hear_alarm(self.now_s(), state.sounding)

    def _on_audio(self, audio: Any) -> None:
        rate_hz = audio.sample_rate_hz
        usable = rate_hz in _RATES_HZ
        self.health.trouble("rate", "" if usable else f"{rate_hz} Hz is not a sample rate of sound")
        if not usable or not (capture := self.captured(audio.header, len(audio.samples) / rate_hz)):
            return
        self._sound_s = self.now_s()
        for reading in self._branch.update(sound_of(audio, capture.time_s)):
            self.publish(reading)
            if reading.reason in (NO_SPEECH, ALARM_SOUNDING):
                self.health.trouble("reading", "")  # a quiet driver is no fault


def main() -> int:
    return run_node(VoiceNode)
