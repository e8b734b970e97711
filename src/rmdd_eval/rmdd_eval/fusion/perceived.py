"""Each clip's readings, cached by its content, the models, their parameters and the version."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, fields, replace
from math import isfinite
from pathlib import Path
from typing import Any

import msgspec
from tqdm import tqdm

from rmdd_bringup.catalogue import provenance
from rmdd_bringup.offline import has_scores
from rmdd_bringup.perception import Perception
from rmdd_common.errors import InputError
from rmdd_common.readings import Reading
from rmdd_common.settings import Settings
from rmdd_common.windows import Window
from rmdd_eval import cache
from rmdd_eval.fusion.study import CALIBRATION, Clip
from rmdd_eval.recordings import content_hash
from rmdd_eval.workers import Failure, run_locally
from rmdd_face.params import FaceParams
from rmdd_fusion.params import FusionParams
from rmdd_fusion.replay import fuse
from rmdd_io.bag_reader import Bag
from rmdd_io.sources import open_source

_FUSED_FIELDS = [entry.name for entry in fields(Reading)]
_ENCODER = msgspec.json.Encoder(enc_hook=lambda number: number.item())  # NumPy's scalars
_DECODER = msgspec.json.Decoder(Reading)


@dataclass(frozen=True)
class Summary:
    content: str
    """The recording's hash."""
    duration_s: float
    baseline: dict[str, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    size: int = 0
    """Of the file of readings, in bytes."""


@dataclass(frozen=True)
class Perceived:
    """A cache entry. The readings lie beside it, one a line, and are never all in memory."""

    entry: Path
    summary: Summary

    @classmethod
    def load(cls, entry: Path) -> "Perceived | None":
        summary, lines = cache.load(entry, Summary), entry.with_suffix(".jsonl")
        whole = summary and lines.is_file() and lines.stat().st_size == summary.size
        return cls(entry, summary) if summary and whole else None

    @classmethod
    def save(
        cls, entry: Path, readings: Iterable[Reading], summarise: Callable[[], Summary]
    ) -> "Perceived":
        with cache.writing(entry.with_suffix(".jsonl")) as file:
            for reading in readings:
                shares = (reading.score, *reading.evidence.values(), *reading.support.values())
                if isfinite(sum(shares)):  # JSON has no NaN, and fusion would drop the reading
                    fused = {name: getattr(reading, name) for name in _FUSED_FIELDS}
                    file.write(_ENCODER.encode(fused) + b"\n")
            summary = replace(summarise(), size=file.tell())
        cache.save(entry, summary)
        return cls(entry, summary)

    def readings(self) -> Iterator[Reading]:
        with self.entry.with_suffix(".jsonl").open("rb") as file:
            yield from map(_DECODER.decode, file)

    def windows(self, params: FusionParams) -> Iterator[Window]:
        """What the live graph's fusion makes of the clip."""
        return fuse(self.readings(), params, lambda: self.summary.duration_s)


@dataclass(frozen=True)
class _Job:
    path: Path
    content: str
    settings: Settings
    baseline: Mapping[str, float]
    calibrates: bool
    entry: Path


def perception_key(settings: Settings) -> dict[str, Any]:
    """All that readings depend on, besides the clip and the baseline."""
    origin = provenance(settings)
    del origin["parameters"][FusionParams.section]
    return origin


def entry_of(
    content: str, key: Mapping[str, Any], baseline: Mapping[str, float], calibrates: bool = False
) -> Path:
    return cache.entry("readings", content, key, baseline, calibrates)


def perceive(
    clips: Sequence[Clip], settings: Settings, workers: int | None = None
) -> dict[Clip, Perceived]:
    """A participant's calibration clips, one after another, give the baseline of their others."""
    for clip in clips:
        with open_source(clip.path):  # a bad file is named now, not an hour in
            pass
    key = perception_key(settings)
    done: dict[Clip, Perceived] = {}
    baselines: dict[str, Mapping[str, float]] = {}
    rounds = list(_rounds(clips))
    with tqdm(total=sum(map(len, rounds)), unit="clip", disable=None, leave=False) as bar:
        for batch in rounds:
            jobs = {}
            for clip in batch:
                baseline = baselines.get(clip.subject, {})
                content, calibrates = content_hash(clip.path), clip.role == CALIBRATION
                entry = entry_of(content, key, baseline, calibrates)
                jobs[clip] = _Job(clip.path, content, settings, baseline, calibrates, entry)
            found = {job.entry: Perceived.load(job.entry) for job in jobs.values()}
            new = list({job.entry: job for job in jobs.values() if not found[job.entry]}.values())
            bar.update(len(batch) - len(new))
            with closing(run_locally(_perceive, new, workers)) as outcomes:
                for index, outcome in outcomes:
                    if isinstance(outcome, Failure):
                        cause = outcome.message.removeprefix(f"{new[index].path}: ")
                        raise InputError(f"{new[index].path}: {cause}")
                    found[outcome.entry] = outcome
                    bar.update()
            for clip, job in jobs.items():
                perceived = found[job.entry]
                assert perceived
                done[clip] = perceived
                baselines[clip.subject] = perceived.summary.baseline
    return done


def _rounds(clips: Sequence[Clip]) -> Iterator[list[Clip]]:
    """Each participant's first calibration clip, then each one's second; all other clips last."""
    left = list(dict.fromkeys(clip for clip in clips if clip.role == CALIBRATION))
    while left:
        firsts = {clip.subject: clip for clip in reversed(left)}
        yield list(firsts.values())
        left = [clip for clip in left if clip is not firsts[clip.subject]]
    yield [clip for clip in clips if clip.role != CALIBRATION]


def _perceive(job: _Job) -> Perceived:
    if has_scores(job.path) and not Bag(job.path).has_whole_video:
        return _recorded(job)
    settings = _for_calibration(job) if job.calibrates else job.settings
    perception = Perception(job.path, settings, baseline=job.baseline)

    def summarise() -> Summary:
        learned = {k: float(v) for k, v in perception.baseline.items() if isfinite(v)}
        notes = [note.replace(str(job.path), job.path.name) for note in perception.notes]
        return Summary(job.content, perception.duration_s, learned, notes)

    return Perceived.save(job.entry, perception.readings(), summarise)


def _for_calibration(job: _Job) -> Settings:
    """A clip may end before a drive's calibration would, so its first half has to do."""
    wanted_s = job.settings.get(FaceParams).calibration_s
    with open_source(job.path) as source:
        half_s = max(source.stated_duration_s / 2 or wanted_s, 1.0)
    return job.settings.updated({FaceParams.section: {"calibration_s": min(wanted_s, half_s)}})


def _recorded(job: _Job) -> Perceived:
    """A bag with no pictures to look at again gives what fusion was given, window for window."""
    bag, end_s = Bag(job.path), 0.0
    recorded = bag.provenance.get("parameters", {}).get(FusionParams.section, {})
    window_s = recorded.get("window_s", FusionParams().window_s)

    def readings() -> Iterator[Reading]:
        nonlocal end_s
        origin_s = None
        for window in bag.windows():
            origin_s = window.time_s if origin_s is None else origin_s
            end_s = round((window.time_s - origin_s) / window_s) * window_s
            yield from (replace(r.shifted(-origin_s), time_s=end_s) for r in window.readings)
        if origin_s is None:
            raise InputError(f"{job.path}: the run ended before its first window; record it again")

    note = f"{job.path.name} has no whole video, so the scores of the run that made it were used"
    return Perceived.save(
        job.entry, readings(), lambda: Summary(job.content, end_s, dict(job.baseline), [note])
    )
