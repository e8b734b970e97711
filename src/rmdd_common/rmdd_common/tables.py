"""CSV files as people save them: reading rows and numbers, and writing them safely."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import isfinite, nan
from pathlib import Path
from typing import Any, TextIO

from rmdd_common.errors import InputError, require_file

MAX_BYTES = 1 << 30
MAX_RECORD_BYTES = 64 << 20
"""The limit of `read_records`, whose rows take many times their size in memory."""

_SAMPLE_CHARACTERS = 1 << 17
_SAMPLE_ROWS = 200
_SEPARATORS = ",;\t|"
_NO_VALUE = re.compile(r"|-+|[+-]?(nan|inf(inity)?)|n/?a|null|none|ovf|#[a-z/0]+[!?]?", re.I)
_UNIT = r"(?:[°º]? ?[CF]|%|m?V|m?s|sec|[mμ]?[glL]/\w+|ppm|counts?|kg|[cm]?m|deg|Hz|k?Pa|bar)"
_UNIT_CELL = re.compile(rf"[(\[].*[)\]]|{_UNIT}|units?|-")
_NUMBER = re.compile(
    r"(?:[^\W\d][\w ()/-]{0,40}[:=] *)?"  # a logger's label, as in "Sensor Value: 142"
    rf"([+-]?[.,]?\d[\d.,' ]{{0,40}}?)([eE][+-]?\d+)? ?{_UNIT}?"
)
_SPELLINGS = {
    ".": re.compile(r"[+-]?(\d*|[1-9]\d{0,2}([,' ]\d{3})+)(\.\d*)?"),
    ",": re.compile(r"[+-]?(\d*|[1-9]\d{0,2}([.' ]\d{3})+)(,\d*)?"),
}


class NoHeaderError(InputError):
    """The file starts with its values."""


@dataclass(frozen=True)
class Table:
    """A file's layout. A column without a heading has the name ''."""

    path: Path
    names: tuple[str, ...]
    separator: str
    decimal: str
    """The decimal mark, or '' where the first rows do not show it."""
    head_rows: int
    errors: str

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each line's number and cells, one for each name, without empty rows or a last total."""
        width = len(self.names)
        held: tuple[int, list[str]] | None = None
        with self.path.open(encoding="utf-8-sig", errors=self.errors, newline="") as file:
            reader = csv.reader(file, delimiter=self.separator, skipinitialspace=True, strict=True)
            try:
                for row in islice(reader, self.head_rows, None):
                    if not (row and row[0].strip()) and not "".join(row).strip():
                        continue
                    if held:
                        yield held
                    if len(row) != width:
                        row = self._fitted(row, reader.line_num)
                    held = reader.line_num, row
            except UnicodeDecodeError:
                raise _not_text(self.path) from None
            except csv.Error as error:
                raise InputError(
                    f"{self.path}: line {reader.line_num}: {error}; check its quotation marks"
                ) from None
        if held and column_name(held[1][0]) not in ("total", "totals", "grand_total"):
            yield held

    def _fitted(self, row: list[str], line: int) -> list[str]:
        width = len(self.names)
        if "".join(row[width:]).strip():
            raise InputError(
                f"{self.path}: line {line} has {len(row)} cells and the header has {width}; "
                f"put quotes around any cell that holds {self.separator!r}"
            )
        return (row + [""] * width)[:width]


def open_table(path: Path, required: Sequence[str] = (), errors: str = "strict") -> Table:
    """Find the separator, the header and the decimal mark. `errors` is as for `open`."""
    _check_size(path, MAX_BYTES)
    try:
        with path.open(encoding="utf-8-sig", errors=errors, newline="") as file:
            sample = file.read(_SAMPLE_CHARACTERS)
            lines = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", sample)[:_SAMPLE_ROWS]
    except UnicodeDecodeError:
        raise _not_text(path) from None
    if sample.count("\0") > len(sample) / 10:
        raise _not_text(path)

    splits = {s: list(csv.reader(lines, delimiter=s, skipinitialspace=True)) for s in _SEPARATORS}
    headers = {separator: _header_of(rows, required) for separator, rows in splits.items()}
    separator = max(headers, key=lambda s: headers[s][0])
    rows, (_, index) = splits[separator], headers[separator]
    if index < 0:
        wanted = f" ({', '.join(required)})" if required else ""
        raise NoHeaderError(f"{path}: no header; add a first row that names the columns{wanted}")
    names = tuple(map(column_name, rows[index]))
    if missing := [name for name in required if name not in names]:
        raise InputError(f"{path}: no column named {missing[0]}; add it to the header")
    if twice := [name for name, count in Counter(names).items() if name and count > 1]:
        raise InputError(f"{path}: two columns are named {twice[0]}; rename one")
    head_rows = index + 1 + any(map(_holds_units, rows[index + 1 : index + 2]))
    return Table(
        path, names, separator, _decimal_of(rows[head_rows:], separator), head_rows, errors
    )


def read_records(path: Path, required: Sequence[str] = ()) -> list[dict[str, str]]:
    """The rows, keyed by `column_name`, with the space around each cell removed."""
    _check_size(path, MAX_RECORD_BYTES)
    table = open_table(path, required)
    records = [
        {name: cell.strip() for name, cell in zip(table.names, row, strict=True) if name}
        for _, row in table.rows()
    ]
    if not records:
        raise InputError(f"{path}: no rows under the header; add some")
    return records


def column_name(heading: str) -> str:
    """Lower case, with words joined by underscores: `Start (s)` is `start_s`."""
    return "_".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", heading).lower()))


def parse_number(cell: str, where: object, decimal: str = "") -> float:
    """A cell's value, or NaN where it has none (empty, `n/a`, `#DIV/0!`).

    `where` starts the message for a bad cell. Without a `decimal` mark, 1,234 is refused.
    """
    text = unicodedata.normalize("NFKC", cell).strip().replace("−", "-")
    if _NO_VALUE.fullmatch(text):
        return nan
    if accounting := re.fullmatch(r"\(([\d., ]+)\)|([\d., ]+)-", text):
        text = f"-{accounting[1] or accounting[2]}"
    match = _NUMBER.fullmatch(text)
    marks = _marks_of(match[1]) if match else ""
    if not match or not marks:
        raise InputError(f"{where}: {cell[:40]!r} is not a number; correct or empty the cell")
    if len(marks) > 1 and not decimal and "," in match[1]:
        raise InputError(f"{where}: {cell!r} may be thousands or decimals; write it with a point")
    mark = decimal if decimal and decimal in marks else marks[0]
    digits = re.sub(rf"[^\d+{mark}-]", "", match[1]).replace(",", ".")
    value = float(digits + (match[2] or ""))
    return value if isfinite(value) else nan


def write_rows(file: TextIO, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Write CSV in which no text can run as a formula. None and NaN are empty cells."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(_safe, header))
    writer.writerows(map(_safe, row) for row in rows)


def _safe(value: Any) -> Any:
    if isinstance(value, str):
        # A spreadsheet that splits at semicolons or tabs starts a cell after each of them.
        text = re.sub(r"\r\n?", "\n", value)
        return re.sub(r"""(^|[;\t\n])(?=[\s"]*[=+@-])""", r"\1'", text)
    return None if value != value else value


def _check_size(path: Path, limit: int) -> None:
    if not require_file(path).is_file():
        raise InputError(f"{path}: a pipe or a device cannot be read as a table; save it to a file")
    if path.stat().st_size > limit:
        raise InputError(f"{path}: larger than {limit >> 20} MiB; split it into smaller tables")


def _not_text(path: Path) -> InputError:
    return InputError(f"{path}: not UTF-8 text; save it as CSV UTF-8")


def _header_of(rows: list[list[str]], required: Sequence[str]) -> tuple[tuple[int, ...], int]:
    """How well the likeliest header fits, and its index, or -1.

    It has the required names, and then the most names. Of equals it is the one that the values
    follow, or the first in a table of text. The fit also counts the rows that are too wide for it.
    """
    numeric = [any(map(_holds_value, row)) for row in rows]
    last_values = max((i for i, holds in enumerate(numeric) if holds), default=-1)
    best = ((0, 0), False), -1
    run = 0
    for index, row in enumerate(rows):
        names = set() if index and _holds_units(row) else set(map(column_name, row)) - {""}
        found = len(names.intersection(required))
        if numeric[index] and not found:
            run += 1
            if run > 20:  # more than the details of an export: the values have begun
                break
        elif names and (found or index < last_values or last_values < 0):
            after = (i for i in range(index + 1, len(rows)) if "".join(rows[i]).strip())
            fit = (found, len(names)), last_values >= 0 and numeric[next(after, index)]
            if fit > best[0]:
                best = fit, index
    (fit_of_names, _), index = best
    too_wide = sum(len(row) > len(rows[index]) for row in rows[index + 1 :])
    return (*fit_of_names, -too_wide), index


def _holds_units(row: list[str]) -> bool:
    return all(_UNIT_CELL.fullmatch(cell.strip()) for cell in row if cell.strip())


def _holds_value(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip()) or re.match(r"\s*[+-]?\d+([-/:.,;\t|]|$)", cell))


def _marks_of(digits: str) -> str:
    """The decimal marks under which these digits are a number."""
    return "".join(mark for mark, form in _SPELLINGS.items() if form.fullmatch(digits))


def _decimal_of(rows: list[list[str]], separator: str) -> str:
    cells = (unicodedata.normalize("NFKC", cell).strip() for row in rows for cell in row)
    numbers = [match[1] for match in map(_NUMBER.fullmatch, cells) if match]
    votes = Counter(map(_marks_of, numbers))
    if votes["."] != votes[","]:
        return max(".,", key=votes.__getitem__)
    return "," if separator == ";" and any("," in digits for digits in numbers) else ""
