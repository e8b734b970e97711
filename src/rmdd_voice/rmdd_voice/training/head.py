"""Linear classifiers on standardised embeddings."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import f1_score
from sklearn.preprocessing import StandardScaler

from rmdd_common.manifest import Item
from rmdd_voice.classifier import Classifier
from rmdd_voice.emotions import Samples

Array: TypeAlias = NDArray[Any]
Linear: TypeAlias = tuple[Array, Array]
"""Weights and a bias for each target, in sorted order."""

_SPEAKER_SHARE = 0.25  # of a speaker's difference from their corpus, that the ridge is left to see


@dataclass(frozen=True)
class Example:
    item: Item
    embedding: Samples


@dataclass(frozen=True)
class Method:
    fit: Callable[[Sequence[Example], float], Linear]
    """For a value of C, the inverse of the penalty."""
    grid: tuple[float, ...]
    gives_logits: bool


def fit_classifier(
    train: Sequence[Example], validation: Sequence[Example], method: Method
) -> tuple[Classifier, float, dict[float, float]]:
    """Choose C on `validation`, and refit on both. Gives C too, and macro-F1 by C."""
    labels = np.unique([example.item.label for example in train])
    embeddings, truth = _arrays(validation)
    outputs = {}
    for c in method.grid:
        weights, bias = method.fit(train, c)
        outputs[c] = embeddings @ weights.T + bias
    scores = {
        c: f1_score(truth, labels[output.argmax(axis=1)], average="macro")
        for c, output in outputs.items()
    }
    c = max(scores, key=scores.__getitem__)
    scale = 1.0 if method.gives_logits else _sharpness(outputs[c], truth[:, None] == labels)
    both = [*train, *validation]
    weights, bias = method.fit(both, c)
    classifier = Classifier(
        labels=sorted({example.item.label for example in both}),
        weights=[[float(f"{value:.5g}") for value in row] for row in scale * weights],
        bias=(scale * bias).tolist(),
    )
    return classifier, c, scores


def logistic(
    embeddings: Array, targets: ArrayLike, c: float, importance: Array | None = None
) -> Linear:
    scaler = _scaler(embeddings)
    estimator = LogisticRegression(C=c, max_iter=1000)
    estimator.fit(scaler.transform(embeddings), targets, importance)
    weights, bias = _unscaled(estimator, scaler)
    if len(weights) == 1:  # of two targets, scikit-learn keeps the second's lead alone
        return np.vstack([-weights, weights]) / 2, np.append(-bias, bias) / 2
    return weights, bias


def _fit_logistic(examples: Sequence[Example], c: float) -> Linear:
    return logistic(*_arrays(examples), c, _importance(examples))


def _fit_ridge(examples: Sequence[Example], c: float) -> Linear:
    """Learns mostly from how each speaker's emotions differ, and little from how speakers do.

    A speaker's many clips are one sample of a voice. Counted in full, the chance differences
    between a few dozen voices are fitted as if they were emotion.
    """
    embeddings, labels = _arrays(examples)
    scaler, importance = _scaler(embeddings), _importance(examples)
    inputs = scaler.transform(embeddings)
    targets = np.where(labels[:, None] == np.unique(labels), 1.0, -1.0)
    corpora = [example.item.column("corpus") for example in examples]
    speakers = [(example.item.column("corpus"), example.item.subject) for example in examples]
    for values in (inputs, targets):
        offsets = _group_means(values, speakers, importance)
        offsets -= _group_means(values, corpora, importance)
        values -= (1 - _SPEAKER_SHARE) * offsets
    return _unscaled(Ridge(1 / c, copy_X=False).fit(inputs, targets, importance), scaler)


LOGISTIC = Method(_fit_logistic, (0.01, 0.1, 1, 10), True)
# With more dimensions than examples, least squares carries over better to new speakers.
RIDGE = Method(_fit_ridge, (0.00005, 0.00015, 0.0005), False)


def _scaler(embeddings: Array) -> StandardScaler:
    scaler = StandardScaler(copy=False).fit(embeddings)
    # A unit that hardly fired in training would be given a weight that swamps the rest.
    scaler.scale_ = np.maximum(scaler.scale_, np.median(scaler.scale_) / 2)
    return scaler


def _unscaled(estimator: LogisticRegression | Ridge, scaler: StandardScaler) -> Linear:
    weights = estimator.coef_ / scaler.scale_
    return weights, estimator.intercept_ - weights @ scaler.mean_


def _arrays(examples: Sequence[Example]) -> tuple[Array, Array]:
    return np.array([e.embedding for e in examples]), np.array([e.item.label for e in examples])


def _importance(examples: Sequence[Example]) -> Array:
    """Every emotion weighs the same, and a speaker with many clips crowds out no other."""
    labels = np.array([example.item.label for example in examples])
    takes = Counter((e.item.subject, e.item.label) for e in examples)
    importance = np.array([takes[e.item.subject, e.item.label] ** -0.5 for e in examples])
    for label in set(labels):
        importance[labels == label] /= importance[labels == label].sum()
    return importance / importance.mean()


def _group_means(values: Array, groups: Sequence[Hashable], importance: Array) -> Array:
    """For each row, the mean of its group's rows."""
    means = np.empty_like(values)
    for group in set(groups):
        rows = np.array([other == group for other in groups])
        means[rows] = np.average(values[rows], axis=0, weights=importance[rows])
    return means


def _sharpness(outputs: Array, is_true: Array) -> float:
    """The factor that makes the outputs into logits as sure as they are right."""
    fit = minimize_scalar(lambda k: -log_softmax(k * outputs, axis=1)[is_true].sum(), bounds=(1, 8))
    return float(fit.x)
