"""A study's folder: a bag for each take under its participant's code, and manifest.csv."""

import fcntl
import os
import re
import shutil
from io import StringIO
from pathlib import Path

from rmdd_common.errors import InputError
from rmdd_common.manifest import listed_path
from rmdd_common.tables import read_records, write_rows
from rmdd_eval.capture.protocol import Take
from rmdd_monitor.private_file import write_private

_COLUMNS = ("path", "subject", "b", "f", "v", "role")


class StudyFolder:
    """A take is recorded as a hidden draft, and gets its name and its row only when it is kept."""

    def __init__(self, folder: Path, subject: str) -> None:
        if not re.fullmatch(r"\w[\w-]{0,39}", subject):
            raise InputError(f"{subject!r} cannot name a folder; give a code such as P01")
        if folder.is_file():
            raise InputError(f"{folder}: this is a file; name the study's folder")
        self.manifest = folder / "manifest.csv"
        self._folder = folder
        known = (row["subject"] for row in self._rows())
        self.subject = next((s for s in known if s.casefold() == subject.casefold()), subject)

    def has(self, take: Take) -> bool:
        return self._bag(take).is_dir()

    def new_draft(self, take: Take) -> Path:
        for folder in (self._folder, self._folder / self.subject):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.discard(take)
        return self._draft(take)

    def discard(self, take: Take) -> None:
        if self._draft(take).exists():
            shutil.rmtree(self._draft(take))

    def keep(self, take: Take) -> None:
        """The row comes first: should the power go in between, the take is asked for again."""
        lock = os.open(self._folder, os.O_RDONLY)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)  # another car may be recording into the same study
            self._list(take)
        finally:
            os.close(lock)
        self._draft(take).rename(self._bag(take))

    def _list(self, take: Take) -> None:
        rows = self._rows()
        if all(listed_path(self.manifest, row["path"]) != self._bag(take) for row in rows):
            cells = (f"{self.subject}/{take.name}", self.subject, take.b, take.f, take.v, take.role)
            rows.append(dict(zip(_COLUMNS, map(str, cells), strict=True)))
            header = list(rows[0] | rows[-1])  # with any columns that the researcher has added
            text = StringIO()
            write_rows(text, header, ([row.get(name, "") for name in header] for row in rows))
            write_private(self.manifest, text.getvalue().encode())

    def _rows(self) -> list[dict[str, str]]:
        return read_records(self.manifest, _COLUMNS[:5]) if self.manifest.exists() else []

    def _bag(self, take: Take) -> Path:
        return self._folder / self.subject / take.name

    def _draft(self, take: Take) -> Path:
        return self._folder / self.subject / f".{take.name}.draft"
