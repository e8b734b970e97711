"""`rmdd train face`: photographs in, and the two models out."""

from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from rmdd_common.errors import InputError
from rmdd_common.manifest import read_manifest
from rmdd_face.patch_model import PARTS, model_file
from rmdd_face.training.canvases import cut_canvases
from rmdd_face.training.examples import eye_lesson, mouth_lesson
from rmdd_face.training.fit import fit


def train(manifests: Sequence[Path], teacher: str, out: Path, examples: int, epochs: int) -> None:
    """Nothing is written until both models are trained, and no model is overwritten."""
    if out.is_file() or any(model_file(str(out), part).exists() for part in PARTS):
        raise InputError(f"{out}: is already in use; name a new folder")
    items = [item for manifest in manifests for item in read_manifest(manifest)]
    canvases = cut_canvases(tqdm(items, unit="picture", disable=None), teacher)
    lessons = eye_lesson(canvases, examples), mouth_lesson(canvases, examples // 2)
    models = {lesson.part: fit(lesson, epochs) for lesson in lessons}
    out.mkdir(parents=True, exist_ok=True)
    for part, model in models.items():
        model_file(str(out), part).write_bytes(model)
