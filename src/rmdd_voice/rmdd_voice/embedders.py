"""A window of sound as a vector: by the shipped encoder, or by the paper's emotion2vec."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Protocol

from rmdd_common.errors import InputError, require_file
from rmdd_common.onnx_model import load_onnx
from rmdd_voice.emotions import SAMPLE_RATE_HZ, Samples

EMOTION2VEC = "emotion2vec/emotion2vec_plus_large"


class Embedder(Protocol):
    def embed(self, window: Samples) -> tuple[Samples, float]:
        """The vector, and the logit that the sound is speech; 0 for no opinion."""


class Encoder:
    def __init__(self, path: Path) -> None:
        self._session = load_onnx(path)

    def embed(self, window: Samples) -> tuple[Samples, float]:
        embedding, speech_logit = self._session.run(None, {"samples": window[None]})
        return embedding[0], float(speech_logit[0])


class Emotion2vec:
    """From a folder, or by its name on Hugging Face; only with `download` is the hub asked."""

    def __init__(self, source: str, download: bool = False) -> None:
        with redirect_stdout(sys.stderr):  # FunASR prints, and results go to standard output
            try:
                from funasr import AutoModel
            except ImportError as error:
                raise InputError(
                    f"{source}: needs FunASR ({error}); install rmdd[emotion2vec]"
                ) from None
            folder = Path(source) if Path(source).is_dir() else _from_hub(source, download)
            # Without its weights FunASR would carry on with random ones.
            for name in ("config.yaml", "model.pt"):
                require_file(folder / name)
            self._model = AutoModel(
                model=str(folder),
                hub="hf",
                device="cpu",
                ncpu=1,
                ignore_init_mismatch=False,
                disable_update=True,
                disable_pbar=True,
                log_level="ERROR",
            )

    def embed(self, window: Samples) -> tuple[Samples, float]:
        (result,) = self._model.generate(
            window, fs=SAMPLE_RATE_HZ, granularity="utterance", extract_embedding=True
        )
        return result["feats"], 0.0


def _from_hub(name: str, download: bool) -> Path:
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, local_files_only=not download))
    except (OSError, ValueError):
        raise InputError(
            f"{name}: neither a folder nor a model that could be had from Hugging Face; "
            f"get it with `hf download {EMOTION2VEC}`"
        ) from None
