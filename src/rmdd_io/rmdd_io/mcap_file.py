"""MCAP files that survive a power cut."""

import os
import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from mcap.exceptions import McapError
from mcap.records import Channel, Chunk, Header, Message, Schema
from mcap.stream_reader import StreamReader, breakup_chunk
from zstandard import ZstdError

_MAGIC = b"\x89MCAP0\r\n"
_PREFIX = struct.Struct("<BQ")  # of every record: opcode and length
_DATA_END, _FOOTER = 0x0F, 0x02
_ENDING = _PREFIX.pack(_DATA_END, 4) + bytes(4) + _PREFIX.pack(_FOOTER, 20) + bytes(20) + _MAGIC
_MAX_RECORD_BYTES = 512 << 20
_DAMAGE = (McapError, ZstdError, struct.error, ValueError, KeyError)


class WholeFile:
    """A stream for mcap's writer that leaves a complete MCAP file on disk at every flush.

    Each flush appends an ending with no index, which the next one overwrites. Readers that refuse
    a cut file, such as rosbags, therefore open this one whenever the writer was killed.
    """

    def __init__(self, path: Path) -> None:
        self._descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        self._size = 0
        self._pending = bytearray()

    def write(self, data: bytes) -> int:
        self._pending += data
        return len(data)

    def tell(self) -> int:
        return self._size + len(self._pending)

    def flush(self) -> None:
        data = self._pending if self._pending.endswith(_MAGIC) else self._pending + _ENDING
        try:
            written = 0
            while written < len(data):
                written += os.pwrite(self._descriptor, data[written:], self._size + written)
        except OSError:  # a full disk: the last ending's room is still ours
            os.ftruncate(self._descriptor, self._size + len(_ENDING))
            os.pwrite(self._descriptor, _ENDING, self._size)
            raise
        self._size, self._pending = self.tell(), bytearray()

    def sync(self) -> None:
        os.fdatasync(self._descriptor)

    def close(self) -> None:
        os.close(self._descriptor)


def is_whole(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - len(_MAGIC), len(_MAGIC)))
        return file.read() == _MAGIC


def finish_cut(path: Path) -> None:
    """End a file that lost power in mid-write after its last whole record."""
    end = 0
    with path.open("r+b") as file:
        with suppress(*_DAMAGE):
            for record in _reader(file, emit_chunks=True).records:
                if isinstance(record, Chunk):
                    breakup_chunk(record, validate_crc=True)
                if isinstance(record, Chunk | Header | Schema | Channel | Message):
                    end = file.tell()
        if not end:
            return
        file.truncate(end)
        file.seek(end)
        file.write(_ENDING)


class DamagedError(Exception):
    """The rest of the file cannot be read."""


def stream_messages(path: Path) -> Iterator[tuple[Channel, Schema, Message]]:
    """Messages in the order they were written, with no need of an index or an ending."""
    known: dict[tuple[type, int], Any] = {}
    with path.open("rb") as file:
        try:
            for record in _reader(file).records:
                if isinstance(record, Message):
                    channel = known[Channel, record.channel_id]
                    yield channel, known[Schema, channel.schema_id], record
                elif isinstance(record, Channel | Schema):
                    known[type(record), record.id] = record
        except _DAMAGE as error:
            raise DamagedError from error


def _reader(file: IO[bytes], emit_chunks: bool = False) -> StreamReader:
    return StreamReader(file, emit_chunks=emit_chunks, record_size_limit=_MAX_RECORD_BYTES)
