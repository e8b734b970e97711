"""Makes the picture and sound of the 30-minute run from the outside data. It needs ffmpeg.

python benchmarks/soak_media.py $RMDD_DATA/data drive.mp4
"""

import subprocess
import sys
from pathlib import Path

CLIPS = (
    "yawdd_11-FemaleGlasses",
    "cabin_eyes_closed_glasses",
    "cabin_phone_call_fringe",
    "cabin_look_over_shoulder",
    "incluit_video2",
)
LENGTH_S = 86
FIT = "scale=640:480:force_original_aspect_ratio=decrease,pad=640:480:-1:-1,setsar=1,fps=30"


def make(data: Path, out: Path) -> None:
    """At 640×480 and 30 fps: one speaker talks throughout, over a car's noise."""
    videos = [data / "clips" / f"{name}.mp4" for name in CLIPS]
    speech = sorted(data.glob("speech/emodb/03*"))
    noise = data / "noise/car/electric_car_driving_a.opus"
    count = len(videos) + len(speech)
    graph = [
        *(f"[{i}:v]{FIT}[v{i}]" for i in range(len(videos))),
        "".join(f"[v{i}]" for i in range(len(videos))) + f"concat={len(videos)}[picture]",
        "".join(f"[{i}:a]" for i in range(len(videos), count)) + f"concat={len(speech)}:0:1[talk]",
        f"[talk][{count}:a]amix=duration=first:weights=4 1[sound]",
    ]
    inputs = [word for path in (*videos, *speech) for word in ("-i", path)]
    inputs += ["-stream_loop", "-1", "-i", noise]
    outputs = ["-map", "[picture]", "-map", "[sound]", "-t", LENGTH_S, "-preset", "veryfast", out]
    command = ["ffmpeg", "-v", "error", "-n", *inputs, "-filter_complex", ";".join(graph), *outputs]
    subprocess.run(list(map(str, command)), check=True)


if __name__ == "__main__":
    make(*map(Path, sys.argv[1:]))
