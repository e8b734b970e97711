"""Short recordings, repeated to the length of a long run."""

from collections.abc import Iterator
from math import ceil
from pathlib import Path
from typing import Any

import av
import numpy as np

from rmdd_common.errors import InputError
from rmdd_common.tables import write_rows
from rmdd_io.sensor_table import read_cabin_table

_REORDERING_S = 2


def loop_media(source: Path, duration_s: float, out: Path) -> None:
    """The packets are copied as they are, so they cost as much to decode as the original's."""
    try:
        with av.open(f"file:{source}") as original, av.open(str(out), "w", "matroska") as looped:
            first, *_ = tracks = _tracks(original)
            copies = {track.index: looped.add_stream_from_template(track) for track in tracks}
            length_s = float((first.duration or 0) * first.time_base)
            length_s = length_s or (original.duration or 0) / av.time_base
            if not length_s:
                raise ValueError("it states no length")
            decoded: dict[int, int] = {}
            for turn in range(ceil(duration_s / length_s)):
                for packet in _packets(source, length_s):
                    index = packet.stream.index
                    packet.pts += round(turn * length_s / packet.time_base)
                    # Matroska keeps no decoding times, but its writer wants them, in order.
                    early = packet.pts - round(_REORDERING_S / packet.time_base)
                    packet.dts = decoded[index] = max(decoded.get(index, early), early)
                    packet.stream = copies[index]
                    looped.mux(packet)
    except (av.FFmpegError, ValueError) as error:
        raise InputError(f"{source}: cannot be looped ({error}); save it as MP4 or WAV") from None


def _tracks(container: Any) -> list[Any]:
    return [*container.streams.video[:1], *container.streams.audio[:1]]


def _packets(source: Path, length_s: float) -> Iterator[Any]:
    """One turn's. Sound that starts before the pictures, or outlasts them, is cut."""
    with av.open(f"file:{source}") as container:
        packet: Any
        for packet in container.demux(_tracks(container)):
            if packet.pts is not None and packet.size:
                start_s = (packet.pts - (packet.stream.start_time or 0)) * packet.time_base
                if packet.stream.type == "video" or 0 <= start_s < length_s:
                    yield packet


def loop_table(source: Path, duration_s: float, out: Path) -> None:
    table = read_cabin_table(source)
    times_s = table.times_s - table.times_s[0]
    if not times_s[-1]:
        raise InputError(f"{source}: spans no time, so it cannot be looped; name a longer log")
    length_s = times_s[-1] * len(times_s) / (len(times_s) - 1)
    turns = (
        np.column_stack([times_s + turn * length_s, table.values]).tolist()
        for turn in range(ceil(duration_s / length_s))
    )
    with out.open("w", newline="", encoding="utf-8") as file:
        write_rows(file, ("time_s", *table.channels), (row for rows in turns for row in rows))
