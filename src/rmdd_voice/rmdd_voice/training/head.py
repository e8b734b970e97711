"""Linear classifiers on standardised embeddings."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.metrics import f1_score
from sklearn.preprocessing import StandardScaler

from rmdd_common.manifest import Item
from rmdd_voice.classifier import Classifier
from rmdd_voice.emotions import Samples

Array: TypeAlias = NDArray[Any]
Estimator: TypeAlias = LogisticRegression | RidgeClassifier


@dataclass(frozen=True)
class Example:
    item: Item
    embedding: Samples


@dataclass(frozen=True)
class Method:
    estimator: Callable[[float], Estimator]
    """For a value of C, the inverse of the penalty."""
    grid: tuple[float, ...]
    gives_logits: bool


LOGISTIC = Method(lambda c: LogisticRegression(C=c, max_iter=1000), (0.01, 0.1, 1, 10), True)
# With more dimensions than examples, least squares carries over better to new speakers.
RIDGE = Method(lambda c: RidgeClassifier(1 / c), (0.00005, 0.00015, 0.0005), False)


def fit_classifier(
    train: Sequence[Example], validation: Sequence[Example], method: Method
) -> tuple[Classifier, float, dict[float, float]]:
    """Choose C on `validation`, and refit on both. Gives C too, and macro-F1 by C."""
    labels = np.unique([example.item.label for example in train])
    embeddings, truth = _arrays(validation)
    outputs = {}
    for c in method.grid:
        weights, bias = _fit(train, method.estimator(c))
        outputs[c] = embeddings @ weights.T + bias
    scores = {
        c: f1_score(truth, labels[output.argmax(axis=1)], average="macro")
        for c, output in outputs.items()
    }
    c = max(scores, key=scores.__getitem__)
    scale = 1.0 if method.gives_logits else _sharpness(outputs[c], truth[:, None] == labels)
    both = [*train, *validation]
    weights, bias = _fit(both, method.estimator(c))
    classifier = Classifier(
        labels=sorted({example.item.label for example in both}),
        weights=[[float(f"{value:.5g}") for value in row] for row in scale * weights],
        bias=(scale * bias).tolist(),
    )
    return classifier, c, scores


def linear(
    estimator: Estimator,
    embeddings: Array,
    targets: ArrayLike,
    importance: Array | None = None,
) -> tuple[Array, Array]:
    """Weights and bias for each target in sorted order, with the scaler folded in."""
    scaler = StandardScaler(copy=False).fit(embeddings)
    # A unit that hardly fired in training would be given a weight that swamps the rest.
    scaler.scale_ = np.maximum(scaler.scale_, np.median(scaler.scale_) / 2)
    estimator.fit(scaler.transform(embeddings), targets, importance)
    weights = np.atleast_2d(estimator.coef_) / scaler.scale_
    bias = estimator.intercept_ - weights @ scaler.mean_
    if len(weights) == 1:  # of two targets, scikit-learn keeps the second's lead alone
        return np.vstack([-weights, weights]) / 2, np.append(-bias, bias) / 2
    return weights, bias


def _arrays(examples: Sequence[Example]) -> tuple[Array, Array]:
    return np.array([e.embedding for e in examples]), np.array([e.item.label for e in examples])


def _fit(examples: Sequence[Example], estimator: Estimator) -> tuple[Array, Array]:
    """Every emotion weighs the same, and a speaker with many clips crowds out no other."""
    embeddings, labels = _arrays(examples)
    takes = Counter((e.item.subject, e.item.label) for e in examples)
    importance = np.array([takes[e.item.subject, e.item.label] ** -0.5 for e in examples])
    for label in set(labels):
        importance[labels == label] /= importance[labels == label].sum()
    return linear(estimator, embeddings, labels, importance / importance.mean())


def _sharpness(outputs: Array, is_true: Array) -> float:
    """The factor that makes the outputs into logits as sure as they are right."""
    fit = minimize_scalar(lambda k: -log_softmax(k * outputs, axis=1)[is_true].sum(), bounds=(1, 8))
    return float(fit.x)
