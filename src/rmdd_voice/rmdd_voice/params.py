"""The voice branch's parameters."""

from pathlib import Path
from typing import Annotated, Literal, Self

from msgspec.structs import replace

from rmdd_common.params import Params, about
from rmdd_voice.classifier import SHIPPED, SHIPPED_ENCODER


class VoiceParams(Params, frozen=True):
    section = "voice"

    model: Annotated[str, about("A file from `rmdd train voice`; empty for the shipped one.")] = ""
    detector: Annotated[
        Literal["silero", "energy"],
        about("What finds speech. The paper's energy gate also passes engines and music."),
    ] = "silero"
    speech_threshold: Annotated[
        float, about("Silero's probability from which sound is speech.", 0, 1)
    ] = 0.5
    energy_threshold_dbfs: Annotated[
        float, about("The level from which the energy gate takes sound for speech.", -90, 0)
    ] = -40.0
    min_speech_s: Annotated[float, about("Speech that a 2 s window must hold.", 0.1, 2)] = 0.35
    hop_s: Annotated[float, about("Time from one window to the next.", 0.25, 2)] = 0.5
    anger_threshold: Annotated[
        float, about("The probability of anger from which an `anger` event is under way.", 0, 1)
    ] = 0.5

    @property
    def model_path(self) -> Path:
        return Path(self.model).expanduser() if self.model else SHIPPED

    def with_model(self, model: str | None) -> Self:
        return replace(self, model=model) if model else self

    def model_files(self) -> list[Path]:
        own_encoder = self.model_path.with_suffix(".onnx")
        return [self.model_path, own_encoder if own_encoder.exists() else SHIPPED_ENCODER]
