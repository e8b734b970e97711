"""Short recordings, repeated to the length of a long run."""

from math import ceil
from pathlib import Path

import av
import numpy as np

from rmdd_common.errors import InputError
from rmdd_common.tables import write_rows
from rmdd_io.media import Media
from rmdd_io.sensor_table import read_cabin_table


def loop_media(source: Path, duration_s: float, out: Path) -> None:
    """The packets are copied as they are, so they cost as much to decode as the original's."""
    with Media(source) as media:
        length_s = media.stated_duration_s
    if not length_s:
        raise InputError(f"{source}: states no length, so it cannot be looped; save it as MP4")
    try:
        with av.open(str(out), "w", "matroska") as looped:
            copies = {}
            for turn in range(ceil(duration_s / length_s)):
                with av.open(f"file:{source}") as original:
                    tracks = [*original.streams.video[:1], *original.streams.audio[:1]]
                    if not turn:
                        copies = {t.index: looped.add_stream_from_template(t) for t in tracks}
                    for packet in original.demux(tracks):
                        # Packets before the start only prime a decoder.
                        if packet.pts is None or packet.dts is None or (turn and packet.pts < 0):
                            continue
                        shift = round(turn * length_s / packet.time_base)
                        packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                        packet.stream = copies[packet.stream.index]
                        looped.mux(packet)
    except (av.FFmpegError, ValueError) as error:
        raise InputError(f"{source}: cannot be looped ({error}); save it as MP4 or WAV") from None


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
