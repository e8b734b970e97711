from pathlib import Path

import numpy as np
import pytest

from rmdd_common.manifest import Item
from rmdd_voice.training import head
from rmdd_voice.training.head import LOGISTIC, RIDGE, Example


def examples(angry_takes_by_voice):
    """The first number tells the emotion, roughly; the second is the speaker's voice."""
    rng = np.random.default_rng(0)
    return [
        Example(
            Item(Path("a.wav"), "angry" if take < angry_takes else "neutral", str(voice)),
            np.float32([(take < angry_takes) + rng.normal(0, 0.5), voice]),
        )
        for voice, angry_takes in angry_takes_by_voice.items()
        for take in range(100)
    ]


@pytest.mark.parametrize("method", [RIDGE, LOGISTIC])
def test_a_method_gives_a_row_for_each_emotion_in_sorted_order(method):
    weights, bias = method.fit(examples({-1: 50, 1: 50}), 1)
    assert [(weights @ [anger, 0] + bias).argmax() for anger in (1, 0)] == [0, 1]


def test_the_ridge_does_not_take_an_often_angry_speakers_voice_for_anger(monkeypatch):
    def reliance_on_voice():
        (emotion, voice), _ = RIDGE.fit(examples({-1: 0, 0: 50, 1: 100}), 0.01)[0]
        return voice / emotion

    shipped = reliance_on_voice()
    monkeypatch.setattr(head, "_SPEAKER_SHARE", 1)
    assert shipped < reliance_on_voice() / 2
