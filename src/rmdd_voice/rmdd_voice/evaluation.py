"""The recogniser's figures on labelled speech, clean and under noise."""

from collections.abc import Sequence
from math import nan
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score
from tqdm import tqdm

from rmdd_common.manifest import Item
from rmdd_common.metrics import classification
from rmdd_io.media import read_samples
from rmdd_voice.classifier import load_classifier, speaker_mark
from rmdd_voice.emotions import ANGRY, EMOTIONS
from rmdd_voice.noise import excerpt, mix, read_noise
from rmdd_voice.params import VoiceParams
from rmdd_voice.recogniser import Verdict, load_recogniser
from rmdd_voice.windows import Windows


def evaluate(
    items: Sequence[Item],
    params: VoiceParams,
    noise_files: Sequence[Path],
    snrs_db: Sequence[float],
    seed: int,
) -> dict[str, Any]:
    """Each utterance is judged as `predict` would, with the same piece of noise at every level."""
    recogniser, windows = load_recogniser(params.model_path), Windows(params)
    noises = [read_noise(path) for path in noise_files]
    levels = {f"{snr_db:g} dB": snr_db for snr_db in snrs_db if noises}
    rng = np.random.default_rng(seed)
    verdicts: dict[str, list[Verdict]] = {name: [] for name in ("clean", *levels)}
    for item in tqdm(items, desc="evaluating", disable=None):
        speech = read_samples(item.path)
        versions = {"clean": speech}
        if levels:
            noise = excerpt(noises[rng.integers(len(noises))], len(speech), rng)
            versions |= {name: mix(speech, noise, snr_db) for name, snr_db in levels.items()}
        for name, samples in versions.items():
            verdicts[name].append(recogniser.judge(windows.of_recording([samples])))
    speakers = {speaker_mark(item.subject) for item in items if item.subject}
    return {
        "speakers": len(speakers),
        "speakers_trained_on": len(speakers & set(load_classifier(params.model_path).speakers)),
        "seed": seed,
        "conditions": {name: _condition(items, judged) for name, judged in verdicts.items()},
    }


def _condition(items: Sequence[Item], verdicts: Sequence[Verdict]) -> dict[str, Any]:
    by_corpus: dict[str, list[tuple[Item, Verdict]]] = {}
    pairs = list(zip(items, verdicts, strict=True))
    for item, verdict in pairs:
        by_corpus.setdefault(item.column("corpus"), []).append((item, verdict))
    return _figures(pairs) | {
        "corpora": {name: _figures(part) for name, part in by_corpus.items() if name}
    }


def _figures(pairs: Sequence[tuple[Item, Verdict]]) -> dict[str, Any]:
    """An unavailable utterance is a miss, and its probability of anger is 0."""
    truth = [item.label for item, _ in pairs]
    figures = classification(truth, [verdict.label for _, verdict in pairs], EMOTIONS)
    angry = [label == ANGRY for label in truth]
    scores = [verdict.scores.get(ANGRY, 0.0) for _, verdict in pairs]
    return figures | {
        "uar": figures["balanced_accuracy"],
        "angry_auc": roc_auc_score(angry, scores) if len(set(angry)) == 2 else nan,
        "available": np.mean([not verdict.reason for _, verdict in pairs]),
    }
