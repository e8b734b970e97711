"""What the graph is measured against. `graph_cost.py` runs each in a process of its own.

python benchmarks/graph_rivals.py mesh|paper VIDEO FOLDER [--real-time]

mesh: a bare MediaPipe face mesh on every frame, the least that a face-only monitor spends.
paper: the paper's models at RMDD's rates, in one process, with no ROS, fusion or recording.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import cv2
from mediapipe.python.solutions.face_mesh import FaceMesh

from rmdd_common.inputs import Frame
from rmdd_common.timing import RateLimit

Step = tuple[RateLimit, Callable[[Frame], object]]

SPEECH_WINDOW_S = 2


def mesh_step(rate_hz: float) -> Step:
    mesh = FaceMesh()
    return RateLimit(rate_hz), lambda f: mesh.process(cv2.cvtColor(f.image, cv2.COLOR_BGR2RGB))


def paper_steps(video: Path, folder: Path) -> list[Step]:
    from vision_paper_models import paper_parameters
    from voice_paper_model import paper_encoder

    from rmdd_io.media import SAMPLE_RATE_HZ, read_samples
    from rmdd_vision.branch import VisionBranch
    from rmdd_vision.params import VisionParams

    encoder, samples = paper_encoder(), read_samples(video)
    length = SPEECH_WINDOW_S * SAMPLE_RATE_HZ

    def listen(frame: Frame) -> object:
        start = min(round(frame.time_s * SAMPLE_RATE_HZ), len(samples) - length)
        return encoder(samples[start : start + length])

    pair = VisionBranch(VisionParams.check(paper_parameters(folder), "the paper's pair"))
    return [mesh_step(15), (RateLimit(4), pair.update), (RateLimit(1 / SPEECH_WINDOW_S), listen)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rival", choices=("mesh", "paper"))
    parser.add_argument("video", type=Path)
    parser.add_argument("folder", type=Path, help="where the paper's YOLO26 exports are kept")
    parser.add_argument("--real-time", action="store_true")
    args = parser.parse_args()
    cv2.setNumThreads(0)
    steps = [mesh_step(1000)] if args.rival == "mesh" else paper_steps(args.video, args.folder)
    capture = cv2.VideoCapture(str(args.video), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    start_s = time.monotonic()
    while capture.grab():
        time_s = capture.get(cv2.CAP_PROP_POS_MSEC) / 1e3
        if args.real_time:
            time.sleep(max(start_s + time_s - time.monotonic(), 0))
        if due := [step for limit, step in steps if limit.admits(time_s)]:
            frame = Frame(time_s, capture.retrieve()[1])
            for step in due:
                step(frame)


if __name__ == "__main__":
    main()
