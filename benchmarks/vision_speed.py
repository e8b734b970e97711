"""CPU time and memory a frame: RMDD's network against the paper's pair of YOLO26n models.

python benchmarks/vision_speed.py CLIP FOLDER
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from statistics import mean

import cv2
import psutil
from vision_paper_models import paper_parameters

from rmdd_cli.output import print_table
from rmdd_common.errors import InputError
from rmdd_common.onnx_model import load_onnx
from rmdd_io.media import read_frames
from rmdd_vision.branch import VisionBranch
from rmdd_vision.params import VisionParams


def added_mib(params: VisionParams, clip: Path) -> float:
    """The resident memory that the branch adds to a process that has imported its libraries."""
    with suppress(InputError):
        load_onnx(clip)  # imports onnxruntime, which both need
    frame = next(read_frames(clip, 1))
    before = psutil.Process().memory_info().rss
    branch = VisionBranch(params)
    for _ in range(5):
        branch.update(frame)
    return (psutil.Process().memory_info().rss - before) / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path)
    parser.add_argument("folder", type=Path, help="where the pair's files are kept")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    rivals = {
        "RMDD": VisionParams(),
        "YOLO26n and YOLO26n-cls": VisionParams.check(paper_parameters(args.folder), "the pair"),
    }
    branches = {name: VisionBranch(params) for name, params in rivals.items()}
    frames = list(read_frames(args.clip, 10))
    times_ms: dict[str, list[float]] = {name: [] for name in rivals}
    for start in range(0, len(frames), 10):  # in turns, so that both meet the same load
        for name, branch in branches.items():
            for frame in frames[start : start + 10]:
                began_s = time.process_time()
                branch.update(frame)
                times_ms[name].append(1e3 * (time.process_time() - began_s))
    rows = []
    for name, params in rivals.items():
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            memory = fresh.submit(added_mib, params, args.clip).result()
        rows.append([name, len(frames), mean(times_ms[name]), memory])
    print_table(["", "frames", "cpu_ms", "added_mib"], rows)
    print(f"RMDD takes {rows[0][2] / rows[1][2]:.2f} of the pair's CPU time")


if __name__ == "__main__":
    main()
