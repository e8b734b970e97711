"""How well single frames show shut eyes and yawns: the product's models beside the mesh's ratios.

python benchmarks/face_frames.py CLIPS
"""

import sys
from collections import defaultdict
from math import isnan
from pathlib import Path

from sklearn.metrics import roc_auc_score

from rmdd_cli.output import print_table
from rmdd_common.manifest import Item, read_manifest
from rmdd_common.readings import Event
from rmdd_common.splits import subject_folds
from rmdd_eval.events import read_labels
from rmdd_eval.face_recordings import measure_video
from rmdd_face.params import FaceParams

#: The labels near which a frame is no negative, and the margin inside a span for a positive.
KINDS = {
    "eyes_closed": ({"eyes_closed", "blink", "unsure", "yawn", "look_away"}, 0.1),
    "yawn": ({"yawn", "unsure"}, 0.3),
}


def held_out(items: list[Item]) -> set[str]:
    """Half of the people of each source, which a clip's name begins with."""
    sources = defaultdict(list)
    for item in items:
        sources[item.path.name.partition("_")[0]].append(item.subject)
    return set().union(*(subject_folds(subjects, 2)[1] for subjects in sources.values()))


def truth(kind: str, time_s: float, labels: list[Event]) -> bool | None:
    unclear, margin_s = KINDS[kind]
    if any(e.kind == kind and e.start_s + margin_s <= time_s <= e.end_s - margin_s for e in labels):
        return True
    near = any(e.kind in unclear and e.start_s - 0.3 <= time_s <= e.end_s + 0.3 for e in labels)
    return None if near else False


def main(clips: Path) -> None:
    items, labels = read_manifest(clips), read_labels(clips / "events.csv")
    held, frames = held_out(items), defaultdict(list)
    for item in items:
        ours = measure_video(item.path, FaceParams(rate_hz=5))
        mesh = measure_video(item.path, FaceParams(rate_hz=5, features="landmarks"))
        for one, other in zip(ours, mesh, strict=True):
            for kind, *scores in (
                ("eyes_closed", one.shut_logit, -other.eye_aspect_ratio),
                ("yawn", one.mouth_aspect_ratio, other.mouth_aspect_ratio),
            ):
                label = truth(kind, one.time_s, labels[item.path.resolve()])
                if label is not None and not isnan(sum(scores)):
                    part = "held out" if item.subject in held else "development"
                    frames[kind, part].append((label, *scores))
    rows = []
    for key, scored in sorted(frames.items()):
        actual, *scores = zip(*scored, strict=True)
        rows.append((*key, len(actual), sum(actual), *(roc_auc_score(actual, s) for s in scores)))
    print_table(("", "Clips", "Frames", "Positive", "Model", "Mesh"), rows)
    print("Held out:", ", ".join(sorted(held)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
