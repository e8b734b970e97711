"""CSV files as people save them."""

import csv
from collections.abc import Sequence
from pathlib import Path

from rmdd_common.errors import InputError, require_file


def read_records(path: Path, required: Sequence[str] = ()) -> list[dict[str, str]]:
    """The rows, keyed by lower-case column name."""
    with require_file(path).open(encoding="utf-8-sig", newline="") as file:
        records = list(csv.DictReader(file))
    if missing := [name for name in required if not records or name not in records[0]]:
        raise InputError(f"{path}: no column named {missing[0]}; add it to the header")
    return records
