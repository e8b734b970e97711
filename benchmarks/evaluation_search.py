"""The whole of `rmdd evaluate fusion` on cached clips of 30 s, as a user runs it.

python benchmarks/evaluation_search.py

The readings are simulated. In `staged` clips evidence comes in bouts, as the branches give it. In
`noisy` ones every window is near the thresholds, so that the search can rule out the fewest.
Beside each is the time that the live Fusion class would need for the same search, scaled up from
one candidate.
"""

import os
import resource
import subprocess
import sys
import time
import wave
from collections.abc import Iterator
from functools import partial
from math import prod
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from rmdd_cli.output import print_table
from rmdd_common.readings import Reading
from rmdd_common.settings import Settings
from rmdd_eval.fusion.methods import GRID
from rmdd_eval.fusion.perceived import Perceived, Summary, entry_of, perception_key
from rmdd_eval.recordings import content_hash
from rmdd_fusion.fusion import Fusion
from rmdd_fusion.params import FusionParams

SECONDS = 30.0
CASES = (("staged", 16, 2), ("staged", 100, 6), ("staged", 100, 25), ("noisy", 100, 6))
LARGE_CASES = (("noisy", 100, 25), ("staged", 400, 25))


def readings(kind: str, b: int, f: int, v: int, rng: np.random.Generator) -> Iterator[Reading]:
    def level(staged: int, time_s: float) -> float:
        if kind == "noisy":
            return rng.uniform(0, 0.5 + 0.1 * staged)
        bout = np.sin(time_s + phase) * (0.9 if staged else 0.3) * strength
        return float(np.clip(bout + rng.normal(0, 0.05), 0, 1))

    phase, strength = rng.uniform(0, 6), rng.uniform(0.5, 1.5)
    for step in range(int(SECONDS * 16)):
        time_s, eyes = step / 16, level(f, step / 16)
        yield Reading(branch="face", time_s=time_s, score=eyes, evidence={"microsleep": eyes})
        if step % 4 == 0:
            phone, support = {"phone": level(b, time_s)}, {"phone": rng.uniform(0, 0.4 + 0.6 * b)}
            yield Reading(
                branch="behavior",
                time_s=time_s,
                score=phone["phone"],
                evidence=phone,
                support=support,
            )
        if step % 8 == 0:
            yield Reading(branch="voice", time_s=time_s, score=level(v, time_s))


def cached_study(folder: Path, kind: str, count: int, people: int) -> list[Perceived]:
    rng, key = np.random.default_rng(0), perception_key(Settings())
    rows, cached = ["path,subject,b,f,v"], []
    for number in range(count):
        b, f, v = (int(flag) for flag in rng.random(3) < 0.3)
        path = folder / f"{number}.wav"  # a stand-in, whose content names the cache entry
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 2, 16_000, 0, "NONE", ""))
            file.writeframes(rng.bytes(320))
        content = content_hash(path)
        summary = partial(Summary, content, SECONDS)
        entry = entry_of(content, key, {})
        cached.append(Perceived.save(entry, readings(kind, b, f, v, rng), summary))
        rows.append(f"{path.name},P{number % people},{b},{f},{v}")
    (folder / "manifest.csv").write_text("\n".join(rows))
    return cached


def one_live_candidate_s(cached: list[Perceived]) -> float:
    clips = [list(clip.windows(FusionParams())) for clip in cached[:16]]
    start_s = time.process_time()
    for windows in clips:
        fusion = Fusion(FusionParams())
        for window in windows:
            fusion.window(window.time_s, window.readings)
    return (time.process_time() - start_s) * len(cached) / len(clips)


def main() -> None:
    rows = []
    for kind, count, people in (*CASES, *LARGE_CASES):
        with TemporaryDirectory() as folder:
            os.environ["RMDD_HOME"] = folder
            cached = cached_study(Path(folder), kind, count, people)
            command = [sys.executable, "-m", "rmdd_cli", "evaluate", "fusion", folder, "--json"]
            before, start_s = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
            subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
            wall_s, after = time.monotonic() - start_s, resource.getrusage(resource.RUSAGE_CHILDREN)
            cpu_s = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
            live_s = one_live_candidate_s(cached) * prod(map(len, GRID.values()))
        rows.append((kind, count, people, cpu_s, wall_s, round(live_s / 60)))
    header = ("Readings", "Clips", "People", "CPU, s", "Wall, s", "One fold by Fusion, min")
    print_table(header, rows)


if __name__ == "__main__":
    main()
