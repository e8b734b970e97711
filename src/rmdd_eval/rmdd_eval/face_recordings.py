"""The recordings of `rmdd evaluate face`: videos, or tables of features taken from videos."""

import gzip
import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from math import inf, isnan, nan
from pathlib import Path
from tempfile import TemporaryDirectory

from rmdd_common.errors import InputError, require_file
from rmdd_common.manifest import Item, read_manifest
from rmdd_common.tables import MAX_RECORD_BYTES, open_table, parse_number
from rmdd_face.measures import NO_DRIVER, FaceMeasures
from rmdd_face.params import FaceParams

ALERT, LOW_VIGILANCE, DROWSY = "alert", "low_vigilance", "drowsy"

_LABELS = {"0": ALERT, "5": LOW_VIGILANCE, "10": DROWSY}  # as UTA-RLDD names its videos
_RLDD_VIDEO = re.compile(r"(0|5|10)(_\d)?\.(mov|mp4|m4v|avi|mkv)", re.I)
_TABLES = {".csv", ".tsv", ".txt", ".gz"}
_COLUMNS = {
    "eye_aspect_ratio": ("eye_aspect_ratio", "ear", "ear_mean"),
    "mouth_aspect_ratio": ("mouth_aspect_ratio", "mar", "mar_mean"),
    "pitch_deg": ("pitch_deg", "pitch"),
    "yaw_deg": ("yaw_deg", "yaw"),
    "quality": ("quality",),
}


def list_recordings(source: Path) -> list[Item]:
    """From a manifest, or from folders named for people with 0, 5 and 10.mov in them."""
    if source.is_dir() and not (source / "manifest.csv").is_file():
        names = ((path, _RLDD_VIDEO.fullmatch(path.name)) for path in sorted(source.rglob("*")))
        items = [Item(path, name[1], path.parent.name) for path, name in names if name]
        if not items:
            raise InputError(f"{source}: holds no manifest.csv or UTA-RLDD videos; name a manifest")
    else:
        items = read_manifest(source, ("label", "subject"))
    items = [replace(i, label=_LABELS.get(i.label, i.label.lower())) for i in items]
    for item in items:
        if item.label not in _LABELS.values() or not item.subject:
            raise InputError(
                f"{source}: {item.path.name} has the label {item.label!r} and the subject "
                f"{item.subject!r}; give it a subject, and one of {', '.join(_LABELS.values())}"
            )
    return items


def is_video(item: Item) -> bool:
    return item.path.suffix.lower() not in _TABLES


def measure_video(path: Path, params: FaceParams) -> list[FaceMeasures]:
    from rmdd_face.perception import FacePerception
    from rmdd_io.media import read_frames

    measured = map(FacePerception(params).measure, read_frames(path, params.rate_hz))
    return [replace(measures, outline=(), head_box=()) for measures in measured if measures]


def read_features(path: Path) -> tuple[str, list[FaceMeasures]]:
    """The names of the columns that were used, and the rows."""
    if path.suffix.lower() != ".gz":
        return _features(path)
    try:
        with gzip.open(require_file(path)) as file:
            content = file.read(MAX_RECORD_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{path}: not a whole gzip file; copy it again") from None
    if len(content) > MAX_RECORD_BYTES:
        raise InputError(f"{path}: unpacks to over {MAX_RECORD_BYTES >> 20} MiB; split it")
    with TemporaryDirectory() as folder:
        plain = Path(folder) / path.stem
        plain.write_bytes(content)
        try:
            return _features(plain)
        except InputError as error:
            raise InputError(str(error).replace(str(plain), str(path))) from None


def _features(path: Path) -> tuple[str, list[FaceMeasures]]:
    table = open_table(path, ("time_s",))
    columns = {"time_s": "time_s"} | {
        measure: name
        for measure, names in _COLUMNS.items()
        for name in names
        if name in table.names
    }
    if "eye_aspect_ratio" not in columns:
        raise InputError(f"{path}: no column named ear; add it to the header")
    places = {measure: table.names.index(name) for measure, name in columns.items()}

    def rows() -> Iterator[FaceMeasures]:
        before_s = -inf
        for line, cells in table.rows():
            where = f"{path}: line {line}"
            row = {m: parse_number(cells[i], where, table.decimal) for m, i in places.items()}
            if not row["time_s"] > before_s:
                raise InputError(f"{where}: time_s does not rise; sort the rows by time")
            before_s = row["time_s"]
            yield _measures(row)

    measures = list(rows())
    if not measures:
        raise InputError(f"{path}: no rows under the header; add some")
    return ", ".join(list(columns.values())[1:]), measures


def _measures(row: dict[str, float]) -> FaceMeasures:
    if isnan(row["eye_aspect_ratio"]):
        return FaceMeasures(row["time_s"], NO_DRIVER)
    pitch_deg, yaw_deg = row.get("pitch_deg", nan), row.get("yaw_deg", 0.0)
    return FaceMeasures(
        row["time_s"],
        found=True,
        quality=row.get("quality", 1.0),
        eye_aspect_ratio=row["eye_aspect_ratio"],
        mouth_aspect_ratio=row.get("mouth_aspect_ratio", nan),
        pitch_deg=pitch_deg,
        yaw_deg=nan if isnan(pitch_deg) else yaw_deg,
    )
