"""Manifests: tables of files, with their labels and subjects."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from rmdd_common.errors import InputError
from rmdd_common.tables import read_records


@dataclass(frozen=True)
class Item:
    path: Path
    label: str = ""
    subject: str = ""
    columns: Mapping[str, str] | None = None

    def column(self, name: str) -> str:
        return (self.columns or {}).get(name, "")


def listed_path(table: Path, cell: str) -> Path:
    """The file that a cell of a table names, relative to that table."""
    return table.parent / cell.replace("\\", "/")


def read_manifest(path: Path, required: Sequence[str] = ()) -> list[Item]:
    """The items, after checking that every file exists. A folder stands for its manifest.csv."""
    if (path / "manifest.csv").is_file():
        path = path / "manifest.csv"
    items = [
        Item(listed_path(path, row["path"]), row.get("label", ""), row.get("subject", ""), row)
        for row in read_records(path, ("path", *required))
    ]
    if missing := [str(item.path) for item in items if not item.path.exists()]:
        more = f" and {len(missing) - 5} more" if len(missing) > 5 else ""
        raise InputError(f"{path}: missing {', '.join(missing[:5])}{more}; correct the path column")
    return items
