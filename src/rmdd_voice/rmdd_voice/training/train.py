"""From a corpus to a model file."""

import tempfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace
from tqdm import tqdm

from rmdd_common.digest import sha256_of
from rmdd_common.errors import InputError
from rmdd_common.manifest import Item
from rmdd_io.media import read_samples
from rmdd_voice.classifier import SHIPPED_ENCODER, speaker_mark
from rmdd_voice.corpus import TRAIN, VALIDATION, of_corpus, read_corpus, split_by_speaker
from rmdd_voice.embedders import Embedder, Emotion2vec, Encoder
from rmdd_voice.emotions import ANGRY, Samples
from rmdd_voice.noise import read_noise
from rmdd_voice.params import VoiceParams
from rmdd_voice.recogniser import mean_embedding
from rmdd_voice.training.augment import Augmenter
from rmdd_voice.training.head import LOGISTIC, RIDGE, Example, fit_classifier
from rmdd_voice.windows import Windows

_DEGRADED_COPIES = 2


@dataclass(frozen=True)
class Recipe:
    leave_out: Sequence[str] = ()
    """Corpora that the model is not to hear."""
    emotion2vec: str = ""
    fine_tune: str = ""
    """The Whisper model to start from; empty to fit the classifier alone."""
    steps: int = 0
    noise: Sequence[Path] = ()
    seed: int = 0


def train(corpus: Path, out: Path, recipe: Recipe, params: VoiceParams) -> dict[str, Any]:
    """Write the model, and say how it was fitted. The test speakers are never read."""
    if out.suffix != ".json" and recipe.fine_tune:
        raise InputError(f"{out}: a fine-tuned model is NAME.json and NAME.onnx; name the first")
    if out.is_dir() or not out.parent.is_dir():
        raise InputError(f"{out}: cannot be written; name a file in a folder that exists")
    parts = _parts(corpus, recipe.leave_out)
    noises = [read_noise(path) for path in recipe.noise]
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=".rmdd-") as folder:
        draft = Path(folder) / out.name
        embedder, origin = _embedder(parts[TRAIN], noises, draft, recipe)
        reader = _Reader(embedder, Windows(params), noises, recipe)
        fit, validation = (reader.examples(parts[name], name) for name in (TRAIN, VALIDATION))
        _check_labels(corpus, [example.item for example in fit])
        if not validation:
            raise InputError(f"{corpus}: the validation speakers' files hold no speech; check them")
        method = LOGISTIC if recipe.emotion2vec else RIDGE
        classifier, c, scores = fit_classifier(fit, validation, method)
        marks = sorted({speaker_mark(example.item.subject) for example in fit + validation})
        draft.write_bytes(msgspec.json.encode(replace(classifier, speakers=marks, **origin)))
        for file in list(draft.parent.iterdir()):
            file.replace(out.parent / file.name)
    return {
        "model": out,
        "split": {
            name: {"speakers": len({item.subject for item in part}), "utterances": len(part)}
            for name, part in parts.items()
        },
        "unusable": reader.unusable,
        "validation_macro_f1": {f"{value:g}": score for value, score in scores.items()},
        "c": c,
    }


def _parts(corpus: Path, leave_out: Sequence[str]) -> dict[str, list[Item]]:
    items = read_corpus(corpus, ("subject",))
    left_out = {item.path for name in leave_out for item in of_corpus(items, name, corpus)}
    parts = split_by_speaker([item for item in items if item.path not in left_out])
    if not all(parts.values()):
        raise InputError(f"{corpus}: a split by speaker needs three speakers; record more")
    _check_labels(corpus, parts[TRAIN])
    return parts


def _check_labels(corpus: Path, items: Sequence[Item]) -> None:
    labels = {item.label for item in items}
    if ANGRY not in labels or len(labels) < 2:
        raise InputError(
            f"{corpus}: the training speakers need angry speech and some other; record both"
        )


def _embedder(
    items: Sequence[Item], noises: Sequence[Samples], draft: Path, recipe: Recipe
) -> tuple[Embedder, dict[str, str]]:
    """The embedder, and the fields by which the model file finds it again."""
    if name := recipe.emotion2vec:
        source = str(Path(name).resolve()) if Path(name).is_dir() else name
        return Emotion2vec(source, download=True), {"embedder": "emotion2vec", "source": source}
    path, source = SHIPPED_ENCODER, ""
    if recipe.fine_tune:
        if not all(map(find_spec, ("torch", "transformers", "onnxscript"))):
            raise InputError("--fine-tune needs torch and transformers; install rmdd[train]")
        from rmdd_voice.training.finetune import export, fine_tune

        path = draft.with_suffix(".onnx")
        source = path.name
        clips = [read_samples(item.path) for item in tqdm(items, desc="reading", disable=None)]
        export(fine_tune(clips, noises, recipe.fine_tune, recipe.steps, recipe.seed), path)
    return Encoder(path), {"source": source, "encoder_sha256": sha256_of(path)}


@dataclass
class _Reader:
    """Embeds each utterance as `predict` would and, beyond the paper, degraded windows of it."""

    embedder: Embedder
    windows: Windows
    noises: Sequence[Samples]
    recipe: Recipe
    unusable: int = 0

    def examples(self, items: Sequence[Item], part: str) -> list[Example]:
        examples = []
        for item in tqdm(items, desc=part, disable=None):
            embeddings = self.embeddings(item.path)
            self.unusable += not embeddings
            examples += [Example(item, embedding) for embedding in embeddings]
        return examples

    def embeddings(self, path: Path) -> list[Samples]:
        samples = read_samples(path)
        whole = mean_embedding(self.embedder, self.windows.of_recording([samples]))
        if isinstance(whole, str):
            return []
        rng = np.random.default_rng([self.recipe.seed, zlib.crc32(path.name.encode())])
        augment = Augmenter(self.noises, rng)
        copies = 0 if self.recipe.emotion2vec else _DEGRADED_COPIES
        degraded = (augment.degraded(augment.window(samples)) for _ in range(copies))
        return [whole, *(self.embedder.embed(window)[0] for window in degraded)]
