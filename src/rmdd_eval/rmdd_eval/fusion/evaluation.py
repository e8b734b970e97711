"""The whole evaluation, from a manifest to a folder of results."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from io import TextIOWrapper
from pathlib import Path
from typing import Any

import msgspec
import yaml

from rmdd_bringup.catalogue import check_settings, provenance
from rmdd_bringup.params import GraphParams
from rmdd_common import settings as settings_file
from rmdd_common.causes import BRANCHES, NOTICE
from rmdd_common.errors import InputError
from rmdd_common.paths import home
from rmdd_common.readings import Event
from rmdd_common.settings import Settings
from rmdd_common.tables import write_rows
from rmdd_common.trip import Trip
from rmdd_eval import cache
from rmdd_eval.event_scoring import score_clip, summary
from rmdd_eval.events import labels_beside
from rmdd_eval.fusion.evidence import Evidence
from rmdd_eval.fusion.folds import HeldOut
from rmdd_eval.fusion.perceived import Perceived, perceive
from rmdd_eval.fusion.report import write_report
from rmdd_eval.fusion.search import options
from rmdd_eval.fusion.study import CALIBRATION, PRIMARY, Clip, read_study
from rmdd_eval.fusion.tables import Tables
from rmdd_fusion.params import FusionParams
from rmdd_io.recording import new_run_id
from rmdd_monitor.private_file import write_private

FORMAT_VERSION = 1
FILES = {
    "report": "report.html",
    "results": "results.json",
    "windows": "windows.csv",
    "parameters": "parameters.yaml",
}

_WINDOW_COLUMNS = (
    *("path", "subject", "role", "dangerous", "time_s"),
    *BRANCHES,
    *("phone_support", "risk", "threshold", "warnings"),
)


def evaluate_fusion(
    manifest: Path,
    settings: Settings,
    out: Path | None = None,
    events: Path | None = None,
    workers: int | None = None,
) -> dict[str, Any]:
    """Everything that can be refused is refused before the first clip is analysed."""
    check_settings(settings)
    configured = settings.get(FusionParams)
    listed = read_study(manifest)
    labels = labels_beside(manifest, events, [clip.path for clip in listed], required=False)
    out = out or home() / "evaluations" / new_run_id()
    _check_free(out)

    perceived = perceive(listed, settings, workers)
    clips = [clip for clip in listed if clip.role != CALIBRATION]
    evidence = Evidence.of(
        (perceived[clip].windows(configured) for clip in clips),
        options("object_memory_s", configured),
    )
    tables = Tables(clips, evidence, configured)
    complete = tables.held["hrg_bfv"]

    out.mkdir(mode=0o700, parents=True, exist_ok=True)
    files = {key: out / name for key, name in FILES.items()}
    result = {
        "format_version": FORMAT_VERSION,
        "manifest": str(manifest),
        **tables.result(),
        "events": {
            key: scored
            for key in ("legacy", "hrg_bfv", "configured")
            if (scored := _score_events(clips, perceived, tables.held[key], labels))
        },
        "notes": _notes(listed, perceived),
        "files": {key: str(path) for key, path in files.items()},
        **provenance(settings),
    }
    write_private(files["results"], msgspec.json.format(msgspec.json.encode(result)) + b"\n")
    with cache.writing(files["windows"]) as file, TextIOWrapper(file, "utf-8", newline="") as text:
        write_rows(text, _WINDOW_COLUMNS, _window_rows(clips, perceived, complete))
    _write_parameters(files["parameters"], settings, result["chosen"]["parameters"])
    write_report(files["report"], result)
    return result


def _check_free(out: Path) -> None:
    """An earlier evaluation's files are replaced, and no others."""
    if next(folder for folder in (out, *out.absolute().parents) if folder.exists()).is_file():
        raise InputError(f"{out}: a file is in the way; name a folder")
    earlier = cache.load(out / FILES["results"], dict) or {}
    if taken := [name for name in FILES.values() if (out / name).exists()]:
        if not {"format_version", "folds"} <= earlier.keys():
            raise InputError(f"{out / taken[0]}: would be overwritten; name another folder")
        if earlier["format_version"] != FORMAT_VERSION:
            raise InputError(f"{out}: holds a newer RMDD's results; name another folder")


def _params(held: HeldOut, clip: Clip) -> FusionParams:
    return FusionParams(**held.choice_for(clip).values)


def _score_events(
    clips: Sequence[Clip],
    perceived: Mapping[Clip, Perceived],
    held: HeldOut,
    labels: Mapping[Path, list[Event]],
) -> dict[str, Any] | None:
    """A safe clip needs no labels. A dangerous one without any has not been timed."""
    scores, duration_s = [], 0.0
    for clip in clips if labels else ():
        timed = labels.get(clip.path.resolve(), [])
        if clip.role == PRIMARY and (timed or not clip.dangerous):
            trip = Trip()
            for window in perceived[clip].windows(_params(held, clip)):
                trip.add(window)
            scores.append(score_clip(timed, trip.events, trip.alerts))
            duration_s += trip.duration_s
    return {"clips": len(scores), **summary(scores, duration_s)} if scores else None


def _window_rows(
    clips: Sequence[Clip], perceived: Mapping[Clip, Perceived], held: HeldOut
) -> Iterator[list[Any]]:
    for clip in clips:
        for window in perceived[clip].windows(_params(held, clip)):
            seen = {reading.branch: reading for reading in window.readings if reading.available}
            behavior = seen.get("behavior")
            numbers = (
                window.time_s,
                *(seen[branch].score if branch in seen else None for branch in BRANCHES),
                behavior.support.get("phone", 0.0) if behavior else None,
                window.risk if window.available else None,
                window.threshold,
            )
            yield [
                *(clip.name, clip.subject, clip.role, int(clip.dangerous)),
                *(number and round(number, 6) for number in numbers),
                " ".join(alert.cause for alert in window.alerts if alert.level != NOTICE),
            ]


def _write_parameters(path: Path, settings: Settings, chosen: Mapping[str, Any]) -> None:
    """With the settings that the study ran under, since the choice holds only beside them.

    But no node is left out: a drive must not go without a branch because an experiment did.
    """
    whole = settings.updated({FusionParams.section: {"rule": "hrg_bfv", **chosen}})
    content = {"version": settings_file.FORMAT_VERSION} | {
        name: dict(values)
        for name, values in whole.sections.items()
        if values and name != GraphParams.section
    }
    heading = "# Chosen by `rmdd evaluate fusion` on all primary participants, for `--config`.\n"
    write_private(path, (heading + yaml.safe_dump(content, sort_keys=False)).encode())


def _notes(clips: Sequence[Clip], perceived: Mapping[Clip, Perceived]) -> list[str]:
    notes = [note for clip in clips for note in perceived[clip].summary.notes]
    owners: dict[str, Clip] = {}
    for clip in clips:
        first = owners.setdefault(perceived[clip].summary.content, clip)
        if first.subject != clip.subject:
            notes.append(
                f"{clip.name} ({clip.subject}) is the same recording as {first.name} "
                f"({first.subject}), so neither participant is really held out"
            )
    learned = {c.subject: perceived[c].summary.baseline for c in clips if c.role == CALIBRATION}
    notes += [
        f"the calibration clips of {name} gave no baseline; record longer ones, with open eyes"
        for name, baseline in learned.items()
        if not baseline
    ]
    primary = [clip for clip in clips if clip.role == PRIMARY]
    for dangerous, kind in ((False, "safe"), (True, "dangerous")):
        having = Counter(clip.subject for clip in primary if clip.dangerous == dangerous)
        if len(having) == 1:
            notes.append(f"only {min(having)} has {kind} clips, so their fold could not be tuned")
    return list(dict.fromkeys(notes))
