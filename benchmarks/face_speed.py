"""CPU time and memory of the face branch, beside MediaPipe's own face mesh on the same frames.

python benchmarks/face_speed.py VIDEO...
"""

import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np
import psutil

from rmdd_cli.output import print_table
from rmdd_common.inputs import Frame
from rmdd_io.media import read_frames

RATE_HZ = 15.5
CONTENDERS = ("RMDD's face branch", "MediaPipe face mesh", "MediaPipe face mesh, refined eyes")


def start(contender: str) -> Callable[[Frame], object]:
    if contender == CONTENDERS[0]:
        from rmdd_face.branch import FaceBranch
        from rmdd_face.params import FaceParams

        return FaceBranch(FaceParams()).update
    from mediapipe.python.solutions.face_mesh import FaceMesh

    mesh = FaceMesh(refine_landmarks=contender == CONTENDERS[2])
    return lambda frame: mesh.process(cv2.cvtColor(frame.image, cv2.COLOR_BGR2RGB))


def measure(contender: str, video: Path) -> tuple[str, str, float, float, float, int]:
    cv2.setNumThreads(0)
    frames, process = list(read_frames(video, RATE_HZ)), psutil.Process()
    before, ticks_s = process.memory_info().rss, [time.process_time()]
    update = start(contender)
    for frame in frames:
        update(frame)
        ticks_s.append(time.process_time())
    start_ms, *frame_ms = 1e3 * np.diff(ticks_s)
    mebibytes = (process.memory_info().rss - before) >> 20
    return (
        video.name,
        contender,
        np.mean(frame_ms),
        np.percentile(frame_ms, 95),
        start_ms,
        mebibytes,
    )


def main() -> None:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        runs = [pool.submit(measure, c, Path(video)) for video in sys.argv[1:] for c in CONTENDERS]
        header = "Video", "", "CPU ms a frame", "95th percentile", "Start, ms", "MiB"
        print_table(header, [run.result() for run in runs])


if __name__ == "__main__":
    main()
