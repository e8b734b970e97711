"""What a player sends, in the order in which it would have arrived live."""

import heapq
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from rmdd_common.inputs import Frame, SensorRow, Sound
from rmdd_common.readings import Reading
from rmdd_io.params import PlayerParams
from rmdd_io.sources import open_source, sensor_rows

Item = Frame | Sound | SensorRow | Reading


def due_s(item: Item) -> float:
    """Sound arrives when its last sample has been heard."""
    return item.end_s if isinstance(item, Sound) else item.time_s


class Playlist:
    """It ends with the video's file or, where there is none, with the longest other input."""

    def __init__(self, params: PlayerParams) -> None:
        self.notes: list[str] = []
        self._params = params
        self._video_tracks = 1 + (Path(params.audio) == Path(params.video))

    def __iter__(self) -> Iterator[Item]:
        params = self._params
        streams: list[Iterator[Item]] = []
        if params.video:
            streams.append(self._media(Path(params.video), params.rate_hz))
        if params.audio:
            streams.append(self._media(Path(params.audio), None))
        if params.sensors:
            streams.append(sensor_rows(Path(params.sensors)))
        if params.readings:
            streams.append(_recorded_readings(Path(params.readings)))
        for item in heapq.merge(*streams, key=due_s):
            if not self._video_tracks:
                return
            yield item

    def _media(self, path: Path, rate_hz: float | None) -> Iterator[Item]:
        with open_source(path, self._params.image_topic) as source:
            yield from source.read(rate_hz, sound=rate_hz is None)
            if rate_hz or not self._params.video:
                self.notes += source.notes()
        self._video_tracks -= path == Path(self._params.video)


def _recorded_readings(path: Path) -> Iterator[Reading]:
    """Each window's readings at that window's time, so that fusion sees what it saw then."""
    from rmdd_io.bag_reader import Bag

    origin_s = None
    for window in Bag(path).windows():
        origin_s = window.time_s if origin_s is None else origin_s
        for reading in window.readings:
            if reading.time_s != window.time_s or reading.available:  # not fusion's own filler
                yield replace(reading.shifted(-origin_s), time_s=window.time_s - origin_s)
