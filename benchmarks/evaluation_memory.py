"""The memory of `rmdd analyze` through a two-hour video.

python benchmarks/evaluation_memory.py [FRAMES_A_SECOND [MINUTES]]

The video is the demo clip in a loop, at 15 frames a second unless told otherwise.
"""

import subprocess
import sys
import time
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import psutil

from rmdd_cli.commands.demo import CLIP
from rmdd_cli.output import print_table
from rmdd_io.media import read_frames

LOOP_S = 10


def write_loop(path: Path, rate_hz: int, minutes: float) -> None:
    """One round is encoded, and its packets are written again and again."""
    frames = [frame.image for frame in read_frames(CLIP, rate_hz)][: LOOP_S * rate_hz]
    with av.open(path, "w") as video:
        stream = video.add_stream("libx264", rate_hz, {"preset": "veryfast", "bf": "0"})
        stream.codec_context.height, stream.codec_context.width = frames[0].shape[:2]
        pictures = [av.VideoFrame.from_ndarray(image, format="bgr24") for image in frames]
        encoded = [packet for picture in (*pictures, None) for packet in stream.encode(picture)]
        for count in range(int(minutes * 60 * rate_hz)):
            original = encoded[count % len(encoded)]
            packet = av.Packet(bytes(original))
            packet.stream, packet.time_base = stream, Fraction(1, rate_hz)
            packet.pts = packet.dts = count
            packet.is_keyframe = original.is_keyframe
            video.mux(packet)


def main() -> None:
    rate_hz = int(sys.argv[1]) if sys.argv[1:] else 15
    minutes = float(sys.argv[2]) if sys.argv[2:] else 120
    samples = []
    with TemporaryDirectory() as folder:
        path = Path(folder, "long.mp4")
        write_loop(path, rate_hz, minutes)
        command = [sys.executable, "-m", "rmdd_cli", "analyze", str(path)]
        child = psutil.Popen(command, stdout=subprocess.DEVNULL)
        while child.poll() is None:
            with suppress(psutil.Error):
                samples.append((sum(child.cpu_times()[:2]), child.memory_info().rss / 2**20))
            time.sleep(0.2)
    assert child.returncode == 0
    cpu_s = samples[-1][0]
    print(f"{minutes:g} minutes at {rate_hz} frames a second took {cpu_s:.0f} s of CPU.\n")
    print_table(
        ("Share of the work", "Peak resident MiB so far"),
        (
            (f"{share:.0%}", round(max(mib for at_s, mib in samples if at_s <= share * cpu_s), 1))
            for share in (0.1, 0.25, 0.5, 0.75, 1)
        ),
    )


if __name__ == "__main__":
    main()
