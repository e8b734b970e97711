"""The files of a bag, MCAP or SQLite, each read by itself and with no need of metadata.yaml."""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from rmdd_common.errors import InputError

Raw = tuple[str, str, str, int, bytes]
"""A message's topic, type, definition, recording time in ns, and data."""

_ENDINGS = (".mcap", ".db3", ".mcap.zstd", ".db3.zstd")


def parts_of(path: Path) -> list[Path]:
    """The storage files of a folder in the order of their numbers, or the one that `path` is."""
    files = path.iterdir() if path.is_dir() else [path]
    parts = {f for f in files if f.name.lower().endswith(_ENDINGS) and not f.name.startswith("._")}
    # A recorder that is killed while it compresses leaves both forms, and the plain one is whole.
    whole = (part for part in parts if part.with_suffix("") not in parts)
    return sorted(whole, key=lambda part: (len(part.name.removesuffix(".zstd")), part.name))


def part_topics(part: Path) -> Iterator[tuple[str, str]]:
    """The name and type of each topic that has a message, perhaps repeatedly."""
    from mcap.exceptions import McapError
    from mcap.reader import SeekingReader

    from rmdd_io.mcap_file import is_whole

    summary = None
    if part.suffix.lower() == ".mcap" and is_whole(part):
        try:
            with part.open("rb") as file:
                summary = SeekingReader(file).get_summary()
        except (McapError, OSError, ValueError):
            summary = None
    if summary and summary.statistics and summary.channels:
        for number, channel in summary.channels.items():
            schema = summary.schemas.get(channel.schema_id)
            if schema and summary.statistics.channel_message_counts.get(number):
                yield channel.topic, schema.name
    else:
        yield from ((topic, kind) for topic, kind, *_ in part_messages(part, None))


def part_messages(part: Path, topics: Collection[str] | None) -> Iterator[Raw]:
    """Messages as they were written. Raises DamagedError where the rest cannot be read."""
    from rmdd_io.mcap_file import DamagedError, stream_messages

    with _unpacked(part) as plain:
        if plain.suffix.lower() == ".db3":
            try:
                yield from _sqlite_messages(plain, topics)
            except sqlite3.DatabaseError as error:
                raise DamagedError from error
            return
        for channel, schema, message in stream_messages(plain):
            if topics is None or channel.topic in topics:
                text = schema.data.decode(errors="replace")
                yield channel.topic, schema.name, text, message.log_time, message.data


@contextmanager
def _unpacked(part: Path) -> Iterator[Path]:
    """One file at a time, so that a split bag needs little room."""
    if part.suffix.lower() != ".zstd":
        yield part
        return
    import zstandard

    from rmdd_io.mcap_file import DamagedError

    with TemporaryDirectory(prefix="rmdd-") as folder, part.open("rb") as packed:
        plain = Path(folder, part.stem)
        try:
            with plain.open("wb") as file:
                zstandard.ZstdDecompressor().copy_stream(packed, file)
        except zstandard.ZstdError as error:
            raise DamagedError from error
        except OSError as error:
            raise InputError(
                f"{part}: cannot be unpacked ({error.strerror}); set TMPDIR to a folder with room"
            ) from None
        yield plain


def _sqlite_messages(path: Path, topics: Collection[str] | None) -> Iterator[Raw]:
    # An immutable file is read without locks, on a read-only disk too, but also without its log.
    mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
    address = f"{path.absolute().as_uri()}?{mode}"
    with closing(sqlite3.connect(address, uri=True, check_same_thread=False)) as database:
        database.execute("PRAGMA writable_schema = ON")  # or a file that is cut short is refused
        definitions = {}
        if database.execute("PRAGMA table_info(message_definitions)").fetchall():  # since Iron
            query = "SELECT topic_type, encoded_message_definition FROM message_definitions"
            definitions = dict(database.execute(query))
        wanted = {
            number: (name, kind, definitions.get(kind, ""))
            for number, name, kind in database.execute("SELECT id, name, type FROM topics")
            if topics is None or name in topics
        }
        marks = ",".join("?" * len(wanted))
        query = f"SELECT topic_id, timestamp, data FROM messages WHERE topic_id IN ({marks})"
        for number, time_ns, data in database.execute(f"{query} ORDER BY id", list(wanted)):
            yield *wanted[number], time_ns, data
