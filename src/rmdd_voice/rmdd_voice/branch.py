"""The voice branch: sound in, a reading for each window out."""

from dataclasses import replace
from math import inf

import numpy as np

from rmdd_common.inputs import Sound
from rmdd_common.readings import Event, VoiceReading
from rmdd_voice.emotions import ANGRY, WINDOW_S
from rmdd_voice.params import VoiceParams
from rmdd_voice.recogniser import Verdict, load_recogniser
from rmdd_voice.resampler import Resampler
from rmdd_voice.windows import Window, Windows

ALARM_SOUNDING = "the alarm is sounding"

_ECHO_S = 0.3  # the loudspeaker's delay and the cabin's ring
_CALM_S = 0.75  # speech that was calm this lately is not judged again: the windows overlap
_CALM_SHARE = 0.4  # of the anger threshold
_PAUSE_S = 2.0  # anger that resumes within this is the same event


class VoiceBranch:
    def __init__(self, params: VoiceParams) -> None:
        self._recogniser = load_recogniser(params.model_path)
        self._resampler = Resampler()
        self._windows = Windows(params)
        self._anger = _Anger(params.anger_threshold)
        self._alarm_from_s, self._alarm_until_s = inf, -inf
        self._muted_s = self._calm_until_s = -inf

    def hear_alarm(self, time_s: float, sounding: bool) -> None:
        """The product's own alarm starts or stops. What is heard meanwhile counts as silence."""
        if sounding:
            if time_s > self._alarm_until_s + WINDOW_S:
                self._alarm_from_s = time_s
            self._alarm_until_s = inf
        elif self._alarm_until_s == inf:
            self._alarm_until_s = time_s + _ECHO_S

    def update(self, sound: Sound) -> list[VoiceReading]:
        sound = self._resampler.convert(sound)
        if sound.end_s > self._alarm_from_s and sound.time_s < self._alarm_until_s:
            sound = replace(sound, samples=np.zeros_like(sound.samples))
            self._muted_s = sound.end_s
        windows = self._windows.push(sound)
        return [self._read(w) for w in windows if w.reason or w.end_s >= self._calm_until_s]

    def _read(self, window: Window) -> VoiceReading:
        if window.end_s <= self._muted_s + _ECHO_S:
            verdict = Verdict(reason=ALARM_SOUNDING)
        else:
            verdict = self._recogniser.judge([window])
        score = verdict.scores.get(ANGRY, 0.0)
        calm = verdict.scores and score < _CALM_SHARE * self._anger.threshold
        self._calm_until_s = window.end_s + _CALM_S if calm else -inf
        return VoiceReading(
            time_s=window.end_s,
            score=score,
            available=not verdict.reason,
            reason=verdict.reason,
            events=self._anger.update(window, score) if verdict.scores else (),
            label=verdict.label,
            scores=verdict.scores,
            speech_share=window.speech_share,
        )


class _Anger:
    """The event spans the speech of angry windows, and begins with two of them in a row."""

    def __init__(self, threshold: float) -> None:
        self.threshold = threshold
        self._start_s = self._end_s = -inf
        self._confirmed = False

    def update(self, window: Window, score: float) -> tuple[Event, ...]:
        if score < self.threshold:
            if not self._confirmed:
                self._end_s = -inf
            return ()
        start_s, end_s = window.spoken_s
        self._confirmed = start_s - self._end_s <= _PAUSE_S
        if not self._confirmed:
            self._start_s = start_s
        self._end_s = max(self._end_s, end_s)
        return (Event("anger", self._start_s, self._end_s),) if self._confirmed else ()
