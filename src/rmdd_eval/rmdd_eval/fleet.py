"""`rmdd analyze` on many recordings. It carries on from where it stopped, and past bad files."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from rmdd_bringup.catalogue import check_settings, provenance
from rmdd_bringup.offline import Job, analyze
from rmdd_common.errors import InputError
from rmdd_eval import cache
from rmdd_eval.cluster import run_on_cluster
from rmdd_eval.recordings import files_of, find_recordings, shown
from rmdd_eval.workers import Failure, run_locally


def analyze_fleet(
    inputs: Sequence[Path],
    template: Job,
    workers: int | None = None,
    scheduler: str | None = None,
    say: Callable[[str], None] = lambda note: None,
) -> dict[str, Any]:
    """`template` is the job for each recording, but for its path."""
    check_settings(template.settings)
    paths = list({p.absolute(): p for given in inputs for p in find_recordings(given)}.values())
    if not paths:
        raise InputError(f"{inputs[0]}: holds no video, sound or bag; name a folder that does")
    origin = provenance(template.settings)
    entries = [_entry(path, template, origin) for path in paths]
    results = [cache.load(entry, dict) for entry in entries]
    left = [index for index, result in enumerate(results) if result is None]
    if resumed := len(paths) - len(left):
        say(f"{resumed} of {len(paths)} recordings were analysed before, and have not changed")

    jobs = [replace(template, path=paths[index].absolute()) for index in left]
    task = partial(_analyze, origin)
    if scheduler and jobs:
        outcomes = run_on_cluster(task, jobs, scheduler, say)
    else:
        outcomes = run_locally(task, jobs, workers)
    errors = {}
    with closing(outcomes), tqdm(total=len(paths), initial=resumed, disable=None) as bar:
        for done, (place, outcome) in enumerate(outcomes, resumed + 1):
            index = left[place]
            if isinstance(outcome, Failure):
                errors[index] = shown(outcome.message.removeprefix(f"{jobs[place].path}: "))
                bar.clear()
                say(f"{paths[index]}: {errors[index]}")
            else:
                results[index] = outcome
                cache.save(entries[index], outcome)
            bar.update()
            if bar.disable and done % max(len(paths) // 20, 1) == 0:  # a log has no room for a bar
                say(f"{done} of {len(paths)} recordings done")
    return {
        "files": [{"file": shown(p), **r} for p, r in zip(paths, results, strict=True) if r],
        "failed": [{"file": shown(paths[i]), "error": errors[i]} for i in sorted(errors)],
        "resumed": resumed,
        **origin,
    }


def _entry(path: Path, job: Job, origin: dict[str, Any]) -> Path:
    """By size and date: hashing a fleet's video would take about as long as copying it."""
    try:
        files = [(f.name, (s := f.stat()).st_size, s.st_mtime_ns) for f in files_of(path)]
    except OSError:  # the analysis will say why
        files = []
    key = ascii((str(path.resolve()), files))  # a name need not be UTF-8
    return cache.entry("results", key, origin, job.fuse_again, job.perceive_again)


def _analyze(origin: dict[str, Any], job: Job) -> dict[str, Any]:
    if provenance(job.settings) != origin:
        raise InputError("its worker has another version or other models; install the same there")
    result = analyze(job).result()
    return result | {"notes": [shown(note) for note in result["notes"]]}
