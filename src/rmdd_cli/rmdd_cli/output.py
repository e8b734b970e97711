"""Results on standard output: JSON, or aligned tables."""

from collections.abc import Iterable, Sequence
from math import isnan
from typing import Any

import msgspec


def print_json(result: Any) -> None:
    """One line of strict JSON, in which NaN is null."""
    print(msgspec.json.encode(result, enc_hook=_plain).decode(), flush=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Text to the left and numbers to the right, with fractions to three places."""
    body = [list(row) for row in rows]
    numeric = [any(not isinstance(row[i], str) for row in body) for i in range(len(header))]
    cells = [list(header), *([_cell(value) for value in row] for row in body)]
    widths = [max(len(row[i]) for row in cells) for i in range(len(header))]
    for row in cells:
        aligned = zip(row, widths, numeric, strict=True)
        print("  ".join(c.rjust(w) if right else c.ljust(w) for c, w, right in aligned).rstrip())


def _cell(value: Any) -> str:
    if value is None or (isinstance(value, float) and isnan(value)):
        return "-"
    text = f"{value:.3f}" if isinstance(value, float) else str(value)
    return text if text.isprintable() else repr(text)[1:-1]


def _plain(value: Any) -> Any:
    """NumPy values as Python's, and paths as text."""
    return value.tolist() if hasattr(value, "tolist") else str(value)
