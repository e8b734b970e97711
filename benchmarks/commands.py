"""How the commands' time and memory follow the size of their input. It needs ffmpeg.

python benchmarks/commands.py $RMDD_DATA/data drive.mp4
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from command_cost import RMDD, cost_of

from rmdd_bringup.soak.looping import loop_media
from rmdd_cli.output import print_table


def cases(data: Path, drive: Path, scratch: Path) -> Iterator[tuple[str, tuple[object, ...]]]:
    yield "--help", ("--help",)
    for height in (480, 1080, 2160):
        clip = scratch / f"{height}.mp4"
        shape = ["-t", "10", "-vf", f"scale=-2:{height}", "-preset", "veryfast"]
        subprocess.run(["ffmpeg", "-v", "error", "-i", drive, *shape, clip], check=True)
        yield f"analyze, 10 s at {height}p", ("analyze", clip)
    for minutes in (1, 10):
        loop_media(scratch / "480.mp4", 60 * minutes, long := scratch / f"{minutes}.mkv")
        bag = scratch / f"bag{minutes}"
        yield f"analyze, {minutes} min", ("analyze", long)
        yield f"analyze --record, {minutes} min", ("analyze", long, "--record", bag)
        yield f"analyze, a bag of {minutes} min", ("analyze", bag)
        yield f"report, a bag of {minutes} min", ("report", bag, "--out", bag.with_suffix(".html"))
    for count in (2, 20):
        (folder := scratch / f"clips{count}").mkdir()
        for clip in sorted(data.glob("clips/dipa_*.mp4"))[:count]:
            shutil.copy(clip, folder)
        yield f"analyze, a folder of {count} clips of 5 s", ("analyze", folder)
    for model, files in (("behavior", "statefarm/*/*"), ("voice", "speech/*/*")):
        for count in (1, 1000):
            yield (
                f"predict {model}, {count} files",
                ("predict", model, *sorted(data.glob(files))[:count]),
            )


def main(data: Path, drive: Path) -> None:
    with TemporaryDirectory() as scratch:
        os.environ["RMDD_HOME"] = scratch
        costs = [
            (name, cost_of(*RMDD, *words)) for name, words in cases(data, drive, Path(scratch))
        ]
    rows = ((name, c.wall_s, c.cpu_s, round(c.peak_mib) or None) for name, c in costs)
    print_table(("rmdd", "Wall s", "CPU s", "Peak MiB"), rows)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
