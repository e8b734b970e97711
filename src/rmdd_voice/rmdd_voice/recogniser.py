"""The emotion in a window, or in a whole recording."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from rmdd_common.digest import sha256_of
from rmdd_common.errors import InputError, require_file
from rmdd_voice.classifier import Classifier, load_classifier
from rmdd_voice.embedders import Embedder, Emotion2vec, Encoder
from rmdd_voice.emotions import EMOTIONS, WINDOW_SAMPLES, Samples
from rmdd_voice.windows import NO_SPEECH, Window

_SURE_LOGIT = 4.0


@dataclass(frozen=True)
class Verdict:
    """The probability of every emotion, or the reason why there are none."""

    scores: dict[str, float] = field(default_factory=dict)
    reason: str = ""

    @property
    def label(self) -> str:
        return max(self.scores, key=self.scores.__getitem__, default="")


def mean_embedding(embedder: Embedder, windows: Iterable[Window]) -> Samples | str:
    """Windows full of speech count most. If most of the speech is unusable, the reason."""
    total: Samples | float = 0.0
    weights: dict[str, float] = defaultdict(float)
    for window in windows:
        if window.reason == NO_SPEECH:
            continue
        weight = window.speech_share**2
        embedding, speech_logit = embedder.embed(window.samples)
        if speech_logit >= (_SURE_LOGIT if window.doubtful else 0):
            weights[window.reason] += weight
            if not window.reason:
                total = total + weight * embedding
    reason = max(weights, key=weights.__getitem__, default=NO_SPEECH)
    return reason or np.asarray(total / weights[""], np.float32)


class Recogniser:
    def __init__(self, classifier: Classifier, embedder: Embedder) -> None:
        self._embedder = embedder
        self._labels = classifier.labels
        self._weights = np.array(classifier.weights, np.float32)
        self._bias = np.array(classifier.bias)

    def judge(self, windows: Iterable[Window]) -> Verdict:
        embedding = mean_embedding(self._embedder, windows)
        if isinstance(embedding, str):
            return Verdict(reason=embedding)
        logits = self._weights @ embedding + self._bias
        odds = np.exp(logits - logits.max())
        scores = zip(self._labels, (odds / odds.sum()).tolist(), strict=True)
        return Verdict(dict.fromkeys(EMOTIONS, 0.0) | dict(scores))


def load_recogniser(path: Path) -> Recogniser:
    classifier = load_classifier(path)
    embedder: Embedder
    if classifier.embedder == "emotion2vec":
        embedder = Emotion2vec(classifier.source)
    else:
        encoder = require_file(classifier.encoder_path(path))
        if sha256_of(encoder) != classifier.encoder_sha256:
            raise InputError(f"{path}: was fitted on another encoder than {encoder}; train again")
        embedder = Encoder(encoder)
    if len(embedder.embed(np.zeros(WINDOW_SAMPLES, np.float32))[0]) != len(classifier.weights[0]):
        raise InputError(f"{path}: the classifier does not fit its embedder; train again")
    return Recogniser(classifier, embedder)
