"""The branches, offline: one recording in, and their readings out in time order."""

import heapq
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TypeVar

from rmdd_bringup.params import GraphParams
from rmdd_bringup.threads import ahead
from rmdd_common import topics
from rmdd_common.errors import InputError
from rmdd_common.inputs import Frame, SensorRow, Sound
from rmdd_common.readings import FaceReading, Reading
from rmdd_common.settings import Settings
from rmdd_common.timing import RateLimit
from rmdd_face.params import FaceParams
from rmdd_io.playlist import Item, due_s
from rmdd_io.sources import is_bag, open_source, sensor_rows

T = TypeVar("T")

_FRAMES_AHEAD = 8


class Perception:
    """Decoding and each branch run on threads of their own, which changes no result.

    A branch is imported only if the recording has something for it. Each instance starts from
    nothing but `baseline`, so one file's result does not depend on the file before it.
    """

    def __init__(
        self,
        path: Path,
        settings: Settings,
        sensors: Path | None = None,
        baseline: Mapping[str, float] | None = None,
    ) -> None:
        self._path, self._settings = path, settings
        self._without = settings.get(GraphParams).without
        with open_source(path) as source:
            self._has_video, self._has_sound = source.has_video, source.has_sound
            self.stated_duration_s = source.stated_duration_s
            recorded = is_bag(path) and source.has(topics.SENSORS)  # type: ignore[union-attr]
        if not self._has_video and not self._has_sound:
            raise InputError(f"{path}: holds no pictures or sound; name a bag that has a camera")
        self._sensors = sensors or (path if recorded else None)
        self.sees_face = self._has_video and "face" not in self._without
        self.baseline = dict(baseline or {})
        """What the face branch has learned, once the items have been read."""
        self.duration_s = 0.0
        self.notes: list[str] = []
        self._open_tracks = 0

    def readings(self) -> Generator[Reading, None, None]:
        with closing(self.items(media=False)) as items:
            yield from (item for item in items if isinstance(item, Reading))

    def items(self, media: bool) -> Generator[Item, None, None]:
        """Readings and sensor rows and, with `media`, the frames and sound among them."""
        with ExitStack() as stages:

            def beside(items: Iterable[T], depth: int) -> Iterator[T]:
                return stages.enter_context(closing(ahead(items, depth)))

            streams: list[Iterable[Item]] = []
            if self._sensors and "drunk" not in self._without:
                streams.append(sensor_rows(self._sensors))
            self._open_tracks = self._has_video + self._has_sound
            if self._has_video:
                frames = beside(self._track(self._settings.get(FaceParams).rate_hz), _FRAMES_AHEAD)
                faces = beside(self._face(frames), _FRAMES_AHEAD)
                streams.append(self._vision(faces, media))
            if self._has_sound:
                streams.append(beside(self._voice(self._track(None), media), 64))
            yield from self._alcohol(heapq.merge(*streams, key=due_s))

    def _track(self, rate_hz: float | None) -> Iterator[Item]:
        """The video at `rate_hz`, or with None the sound."""
        with open_source(self._path, self._settings.get(FaceParams).image_topic) as source:
            yield from source.read(rate_hz, sound=rate_hz is None)
            self.duration_s = max(self.duration_s, source.duration_s)
            if rate_hz or not self._has_video:
                self.notes += source.notes()

    def _face(self, frames: Iterable[Item]) -> Iterator[tuple[Frame, FaceReading | None]]:
        pictures = (frame for frame in frames if isinstance(frame, Frame))
        if not self.sees_face:
            yield from ((frame, None) for frame in pictures)
            return
        from rmdd_face.branch import FaceBranch

        with closing(FaceBranch(self._settings.get(FaceParams))) as branch:
            if self.baseline:
                branch.adopt(self.baseline)
            yield from ((frame, branch.update(frame)) for frame in pictures)
            self.baseline = branch.baseline()

    def _vision(
        self, faces: Iterable[tuple[Frame, FaceReading | None]], media: bool
    ) -> Iterator[Item]:
        branch = None
        if "vision" not in self._without:
            from rmdd_vision.branch import VisionBranch
            from rmdd_vision.params import VisionParams

            params = self._settings.get(VisionParams)
            branch, limit = VisionBranch(params), RateLimit(params.rate_hz)
        for frame, face in faces:
            if media:
                yield frame
            if face:
                yield face
            if branch and limit.admits(frame.time_s):
                yield branch.update(frame, face)
        self._open_tracks -= 1

    def _voice(self, sounds: Iterable[Item], media: bool) -> Iterator[Item]:
        branch = None
        if "voice" not in self._without:
            from rmdd_voice.branch import VoiceBranch
            from rmdd_voice.params import VoiceParams

            branch = VoiceBranch(self._settings.get(VoiceParams))
        for sound in sounds:
            assert isinstance(sound, Sound)
            if branch:
                yield from branch.update(sound)
            if media:
                yield sound
        self._open_tracks -= 1

    def _alcohol(self, items: Iterable[Item]) -> Iterator[Item]:
        """Adds a reading after each sensor row, and ends where the recording does."""
        branch = None
        if self._sensors and "drunk" not in self._without:
            from rmdd_drunk.branch import AlcoholBranch
            from rmdd_drunk.params import DrunkParams

            branch = AlcoholBranch(self._settings.get(DrunkParams))
        for item in items:
            if not self._open_tracks and item.time_s > self.duration_s:
                return
            yield item
            if branch and isinstance(item, SensorRow):
                yield branch.update(item)
            elif branch and isinstance(item, FaceReading):
                branch.see_pupil(item.time_s, item.pupil_ratio)
