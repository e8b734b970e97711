"""The bags that runs record by themselves under RMDD_HOME, and their size cap."""

import shutil
from pathlib import Path

from rmdd_common.errors import InputError
from rmdd_common.paths import home
from rmdd_io.bag_metadata import read_metadata
from rmdd_io.bag_writer import finish_bag


def automatic_folder(run_id: str) -> Path:
    return home() / "bags" / run_id


def tidy(limit_bytes: int, current: Path) -> bool:
    """Remove the oldest automatic bags until all fit the limit, and say whether they now do.

    A bag counts only if its metadata calls it automatic and its folder still has the name of its
    run, so that a user's own bag, or a renamed one, is never touched.
    """
    folders = sorted(current.parent.glob("*"), key=lambda folder: (folder == current, folder.name))
    sizes = {f: sum(p.stat().st_size for p in f.iterdir()) for f in folders if _is_automatic(f)}
    total = sum(sizes.values())
    for folder, size in sizes.items():
        if total > limit_bytes and folder != current:
            shutil.rmtree(folder)
            total -= size
    return total <= limit_bytes


def finish_cut_bags(current: Path) -> None:
    for folder in current.parent.glob("*"):
        if folder != current and _is_automatic(folder):
            finish_bag(folder)


def _is_automatic(folder: Path) -> bool:
    try:
        custom = read_metadata(folder).get("custom_data", {})
    except InputError:
        return False
    ours = custom.get("rmdd_automatic") == "true" and custom.get("rmdd_run") == folder.name
    return ours and not folder.is_symlink()
