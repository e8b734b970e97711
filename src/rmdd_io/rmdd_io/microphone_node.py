"""The microphone node: publishes the cabin's sound."""

from rmdd_common import topics
from rmdd_common.ros.messages import audio_message
from rmdd_common.ros.node import RmddNode
from rmdd_common.ros.process import run_node
from rmdd_io.microphone import Microphone
from rmdd_io.microphone_params import MicrophoneParams

_PERIOD_S = 0.25


class MicrophoneNode(RmddNode[MicrophoneParams]):
    params_type = MicrophoneParams

    def setup(self) -> None:
        self._microphone = Microphone(self.params.device)
        self._output = self.publisher(topics.AUDIO)
        self.every(_PERIOD_S, self._forward)
        self._forward()

    def diagnose(self) -> None:
        self.health.values.update(
            device=self._microphone.name, overflows=self._microphone.overflows
        )
        self.health.trouble("microphone", self._microphone.trouble)

    def close(self) -> None:
        self._microphone.close()

    def _forward(self) -> None:
        if sound := self._microphone.read(self.now_s()):
            self._output.publish(audio_message(sound, self.header(sound.time_s, "microphone")))
            self.health.count(self.now_s() - sound.end_s)


def main() -> int:
    return run_node(MicrophoneNode)
