"""`rmdd evaluate fusion` on clips that have timed labels but no staged conditions.

python benchmarks/evaluation_clips.py $RMDD_DATA/data OUT [--speakers SUBJECT...]

The conditions follow from the event scoring rule alone. B is 1 where a phone span needs a warning,
and F where closed eyes or a look away need one. There are two studies of the silent clips:

- all: every other clip is safe, even where the rule would excuse a warning;
- clear: such clips are supplementary, which leaves as safe those where any warning is false.

With --speakers, each clip also gets a sound track of their speech over car noise, angry and
neutral by turns. Name speakers on whom the voice model was not trained.

- mixed: the labels of `all`, to see whether anger changes any decision;
- anger: the label is V, to see how well voice ranks the angry clips.
"""

from argparse import ArgumentParser
from itertools import cycle
from pathlib import Path
from typing import Any

import av
import numpy as np

from rmdd_cli.main import main as rmdd
from rmdd_common.causes import WARNING
from rmdd_common.manifest import Item, read_manifest
from rmdd_common.readings import Event
from rmdd_common.tables import write_rows
from rmdd_common.windows import Alert
from rmdd_eval.event_scoring import score_clip
from rmdd_eval.events import read_labels
from rmdd_io.media import SAMPLE_RATE_HZ, read_samples
from rmdd_voice.noise import excerpt, mix

SNR_DB = 10


def conditions(labels: list[Event]) -> tuple[int, int, bool]:
    """B, F, and whether a warning would be excused anywhere."""
    probes = [Alert(id="", time_s=label.end_s, cause="", level=WARNING) for label in labels]
    score = score_clip(labels, [], probes)
    due = {span.label.kind for span in score.spans if span.due}
    return int("phone" in due), int(bool(due - {"phone"})), score.false_warnings != probes


def sound_track(utterances: list[Item], noise: Item, seconds: float, seed: int) -> Any:
    rng, length = np.random.default_rng(seed), int(seconds * SAMPLE_RATE_HZ)
    speech = np.empty(0, np.float32)
    while len(speech) < length:
        speech = np.append(speech, read_samples(utterances[rng.integers(len(utterances))].path))
    return mix(speech[:length], excerpt(read_samples(noise.path), length, rng), SNR_DB)


def dub(video: Path, samples: Any, path: Path) -> None:
    """The pictures are copied, not encoded again."""
    with av.open(video) as source, av.open(path, "w", options={"fflags": "+bitexact"}) as dubbed:
        pictures = dubbed.add_stream_from_template(source.streams.video[0])
        sound = dubbed.add_stream("pcm_s16le", SAMPLE_RATE_HZ, layout="mono")
        for packet in source.demux(video=0):
            if packet.size:
                packet.stream = pictures
                dubbed.mux(packet)
        block = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "flt", "mono")
        block.sample_rate, block.pts = SAMPLE_RATE_HZ, 0
        dubbed.mux(sound.encode(block))
        dubbed.mux(sound.encode())


def evaluate(out: Path, name: str, rows: list[list[Any]], *options: str) -> None:
    manifest = out / f"{name}.csv"
    with manifest.open("w", newline="") as file:
        write_rows(file, ("path", "subject", "b", "f", "v", "label", "role"), rows)
    print(f"\n===== {name} =====\n", flush=True)
    rmdd(["evaluate", "fusion", str(manifest), "--out", str(out / name), *options])


def main() -> None:
    parser = ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--speakers", nargs="+", default=[])
    parser.add_argument("--workers", default="1")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    events = args.data / "clips" / "events.csv"
    labels = read_labels(events)
    clips = [(c, *conditions(labels[c.path.resolve()])) for c in read_manifest(events.parent)]
    workers = ("--workers", args.workers)

    for name, unclear in (("all", "primary"), ("clear", "supplementary")):
        rows = [
            [str(c.path.resolve()), c.subject, b, f, 0, "", unclear * (excused and not b and not f)]
            for c, b, f, excused in clips
        ]
        evaluate(args.out, name, rows, "--events", str(events), *workers)
    if not args.speakers:
        return

    speech = read_manifest(args.data / "speech")
    noises = cycle(n for n in read_manifest(args.data / "noise") if n.path.parent.name == "car")
    mixed = []
    for number, (clip, b, f, _) in enumerate(sorted(clips, key=lambda clip: clip[1:3])):
        v, speaker = number % 2, args.speakers[number // 2 % len(args.speakers)]
        said = [s for s in speech if (s.subject, s.label) == (speaker, ("neutral", "angry")[v])]
        path = args.out / f"{clip.path.stem}_with_speech.mov"
        seconds = float(clip.column("duration_s"))
        dub(clip.path, sound_track(said, next(noises), seconds, number), path)
        mixed.append([path.name, clip.subject, b, f, v])
    evaluate(args.out, "mixed", [[*row, int(any(row[2:4])), ""] for row in mixed], *workers)
    evaluate(args.out, "anger", [[*row, row[4], ""] for row in mixed], *workers)


if __name__ == "__main__":
    main()
