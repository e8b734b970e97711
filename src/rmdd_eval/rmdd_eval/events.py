"""`rmdd evaluate events`: analyse each clip of a manifest, and score it against timed labels."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tqdm import tqdm

from rmdd_bringup.catalogue import provenance
from rmdd_bringup.offline import Job, analyze
from rmdd_common.errors import InputError
from rmdd_common.manifest import listed_path, read_manifest
from rmdd_common.readings import Event
from rmdd_common.settings import Settings
from rmdd_common.tables import parse_number, read_records
from rmdd_eval.event_scoring import score_clip, summary


def read_labels(table: Path) -> dict[Path, list[Event]]:
    """Labelled spans, by the resolved path of their clip."""
    labels: dict[Path, list[Event]] = defaultdict(list)
    for row in read_records(table, ("path", "kind", "start_s", "end_s")):
        start_s, end_s = (parse_number(row[k], f"{table}: {k}") for k in ("start_s", "end_s"))
        if not start_s <= end_s:
            raise InputError(
                f"{table}: {row['path']} has a span from {row['start_s']!r} to {row['end_s']!r}; "
                "give its start and end in seconds"
            )
        clip = listed_path(table, row["path"]).resolve()
        labels[clip].append(Event(row["kind"].lower(), start_s, end_s))
    return labels


def labels_beside(
    manifest: Path, table: Path | None, clips: Iterable[Path], required: bool = True
) -> dict[Path, list[Event]]:
    """The labels in `table`, or else in the events.csv beside the manifest."""
    path = table or (manifest if manifest.is_dir() else manifest.parent) / "events.csv"
    if not (required or table or path.exists()):
        return {}
    labels = read_labels(path)
    if labels.keys() & {clip.resolve() for clip in clips}:
        return labels
    if required or table:
        raise InputError(f"{path}: labels none of the manifest's clips; check its path column")
    return {}


def evaluate_events(manifest: Path, labels: Path | None, settings: Settings) -> dict[str, Any]:
    items = {item.path.resolve(): item for item in read_manifest(manifest)}
    labelled = labels_beside(manifest, labels, items)
    scores = []
    clips = []
    for path, item in tqdm(items.items(), unit="clip", disable=None, leave=False):
        trip = analyze(Job(item.path, settings))
        score = score_clip(labelled[path], trip.events, trip.alerts)
        scores.append(score)
        clips.append(
            {"path": item.column("path"), "subject": item.subject, "faults": score.faults()}
            | {"false_warnings": len(score.false_warnings)}
            | trip.result()
        )
    duration_s = sum(clip["duration_s"] for clip in clips)
    return {**summary(scores, duration_s), "clips": clips, **provenance(settings)}
