"""The paper's classifier: standardised embeddings, and multinomial logistic regression."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.preprocessing import StandardScaler

from rmdd_common.manifest import Item
from rmdd_voice.classifier import Classifier
from rmdd_voice.emotions import Samples


@dataclass(frozen=True)
class Example:
    item: Item
    embedding: Samples


def fit_classifier(examples: Sequence[Example], c: float) -> Classifier:
    """The scaler is folded into the weights."""
    scaler = StandardScaler(copy=False)
    embeddings = scaler.fit_transform(np.array([example.embedding for example in examples]))
    items = [example.item for example in examples]
    regression = LogisticRegression(C=c, max_iter=1000)
    regression.fit(embeddings, [item.label for item in items], _importance(items))
    weights = np.vectorize(lambda value: float(f"{value:.4g}"))(regression.coef_ / scaler.scale_)
    bias = regression.intercept_ - weights @ scaler.mean_
    if len(weights) == 1:  # of two labels, scikit-learn keeps the second's logit alone
        weights, bias = np.vstack([0 * weights, weights]), np.append(0, bias)
    return Classifier(
        labels=regression.classes_.tolist(), weights=weights.tolist(), bias=bias.tolist()
    )


def macro_f1(classifier: Classifier, examples: Sequence[Example]) -> float:
    embeddings = np.array([example.embedding for example in examples])
    logits = embeddings @ np.transpose(classifier.weights) + classifier.bias
    predicted = np.take(classifier.labels, logits.argmax(axis=1))
    return f1_score([example.item.label for example in examples], predicted, average="macro")


def _importance(items: Sequence[Item]) -> np.ndarray:
    """Every emotion weighs the same, and a speaker with many clips crowds out no other."""
    takes = Counter((item.subject, item.label) for item in items)
    weights = np.array([takes[item.subject, item.label] ** -0.5 for item in items])
    labels = np.array([item.label for item in items])
    for label in set(labels):
        weights[labels == label] /= weights[labels == label].sum()
    return weights / weights.mean()
