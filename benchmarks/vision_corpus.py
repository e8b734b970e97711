"""Writes the shipped network's train.csv, validation.csv and test.csv from the public sets.

python benchmarks/vision_corpus.py $RMDD_DATA/data FOLDER
"""

import argparse
import csv
import hashlib
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import timm
import torch
from scipy.sparse.csgraph import connected_components

from rmdd_common.manifest import read_manifest
from rmdd_common.splits import subject_folds
from rmdd_vision.stills import read_still
from rmdd_vision.training.network import BACKBONE

CABS = {"cab_m": "test", "cab_f": "test"}
CAB_WEIGHTS = {"cab_a": 2.0, "cab_c": 2.5, "cab_g": 1.0, "cab_h": 1.5}
SAME_PHOTO = 0.62  # the cosine of two photographs' features above which they share a group

# smokers/not_smoking holds calls, drinks and coughs. These ranges are model-labelled.
TEXTING = {232, 233, 236, 239, 245, 262, 271, 281, 287, 289, 302, 309, 492, 540}
CALLING = {142, 521, *range(225, 318)} - {259}
DRINKING = set(range(337, 396))
HAND_AT_FACE = {
    *(7, 13, 26, 66, 72, 76, 79, 97, 110, 113, 124, 132, 146, 166, 168, 170, 179, 183, 188, 201),
    *(204, 220, 259, 327, 333, *range(396, 475), 484, 495, 513, 516, 519, 523, 524, 526, 534),
    *(536, 559),
}
UNCLEAR = {38, 82, 86, 91, 120, 126, 240, 244, 247, 282, 290, 433, 487, 491, 515, 545}
UNCLEAR |= set(range(318, 337)) - HAND_AT_FACE

Row = tuple[Path, str, str, str, float]  # path, label, subject, view, weight


def cars(data: Path) -> Iterator[tuple[str, Row]]:
    side = read_manifest(data / "statefarm")
    folds = subject_folds((item.subject for item in side), 10)
    for item in side:
        split = "test" if item.subject in folds[0] | folds[1] else "train"
        yield split, (item.path, item.label, item.subject, "side", 1.0)
    for item in read_manifest(data / "frontal_behavior"):
        weight = CAB_WEIGHTS.get(item.subject, 1.0)
        yield (
            CABS.get(item.subject, "train"),
            (item.path, item.label, item.subject, "front", weight),
        )
    # Nothing says who is who in this set, so none of it can be held out.
    for item in read_manifest(data / "frontal_drivers"):
        yield "train", (item.path, "safe", "", "front", 1.0)


def photographs(data: Path) -> Iterator[tuple[Path, str, float]]:
    for item in read_manifest(data / "phone_boxes"):
        held = [word for word in ("calling", "texting") if word in item.label]
        yield item.path, "phone" if len(held) > 1 else (held or ["safe"])[0], 1.0
    for item in read_manifest(data / "cigarette_boxes"):
        if "cigarette" in item.label:
            yield item.path, "smoking", 1.0
    for item in read_manifest(data / "smokers"):
        number = int(item.path.stem.rpartition("_")[2])
        if item.label == "smoking":
            yield item.path, "smoking", 0.4
        elif number not in UNCLEAR:
            named = {"texting": TEXTING, "calling": CALLING, "drinking": DRINKING}
            label = next((name for name, numbers in named.items() if number in numbers), "safe")
            yield (
                item.path,
                label,
                3.0 if number in HAND_AT_FACE else 1.5 if label == "calling" else 1.0,
            )


def look_alikes(paths: list[Path]) -> list[int]:
    """A group number for each photograph: the sets share pictures, cropped, turned and mirrored."""
    model = timm.create_model(BACKBONE, pretrained=True, num_classes=0).eval()
    features = []
    for start in range(0, len(paths), 64):
        pictures = [read_still(path)[0][..., ::-1] for path in paths[start : start + 64]]
        small = np.stack(
            [cv2.resize(p, (128, 128), interpolation=cv2.INTER_AREA) for p in pictures]
        )
        batch = (torch.from_numpy(small).permute(0, 3, 1, 2) - 114.0) / 58
        with torch.no_grad():
            features.append(model(batch) + model(batch.flip(3)))
    centred = torch.cat(features) - torch.cat(features).mean(0)
    unit = torch.nn.functional.normalize(centred)
    return connected_components((unit @ unit.T > SAME_PHOTO).numpy())[1].tolist()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    data = args.data.resolve()
    rows = list(cars(data))
    photos = list(photographs(data))
    groups = look_alikes([path for path, _, _ in photos])
    for (path, label, weight), group in zip(photos, groups, strict=True):
        tenth = hashlib.sha256(str(group).encode()).digest()[0] % 10
        split = {0: "test", 1: "validation"}.get(tenth, "train")
        rows.append((split, (path, label, "photographs", "front", weight)))
    args.folder.mkdir(parents=True, exist_ok=True)
    for split in ("train", "validation", "test"):
        with (args.folder / f"{split}.csv").open("w", newline="") as file:
            header = ("path", "label", "subject", "view", "weight")
            csv.writer(file).writerows([header, *(row for name, row in rows if name == split)])
    print(f"{len(photos)} photographs in {len(set(groups))} groups")


if __name__ == "__main__":
    main()
