"""Video and audio files and streams, decoded with their own time stamps."""

from collections.abc import Iterator, Mapping
from math import inf
from pathlib import Path
from types import TracebackType
from typing import Any, Self

import av
import numpy as np
from numpy.typing import NDArray

from rmdd_common.errors import InputError, require_file
from rmdd_common.inputs import Frame, Sound
from rmdd_common.pictures import check_size, working_size
from rmdd_common.timing import RateLimit

SAMPLE_RATE_HZ = 16_000
_BLOCK_SAMPLES = SAMPLE_RATE_HZ // 4
_SHORTFALL_S = 1.0  # containers overstate their length by less than this
_MAX_REWIND_S, _MAX_GAP_S = 2.0, 3600.0  # a greater jump is a new clock


class Media:
    """One open file or stream. Times count from its first frame or sample."""

    def __init__(
        self, source: Path | str, options: Mapping[str, str] | None = None, **open_args: Any
    ) -> None:
        self.source = source
        if isinstance(source, Path):
            # A playlist in a file must not make the decoder fetch anything.
            location = f"file:{require_file(source)}"
            options = {"protocol_whitelist": "file"}
        else:
            location = source
        try:
            self._container = av.open(location, options=dict(options or {}), **open_args)
        except av.FFmpegError as error:
            raise InputError(
                f"{source}: not readable as video or sound ({error.strerror}); "
                "if it was cut short, copy it again"
            ) from None
        streams = self._container.streams
        cover = av.stream.Disposition.attached_pic
        videos = (s for s in streams.video if s.codec_context and not s.disposition & cover)
        self._video = next(videos, None)
        self._audio = next((s for s in streams.audio if s.codec_context), None)
        # FFmpeg would render a text file as a terminal's screen.
        if not (self._video or self._audio) or self._container.format.name == "tty":
            self.close()
            raise InputError(f"{source}: holds no video or sound; name a media file")
        if self._video:
            decoder = self._video.codec_context
            check_size(decoder.width, decoder.height, source)
            decoder.thread_count = 1
        self.has_video, self.has_sound = self._video is not None, self._audio is not None
        self.stated_duration_s = (self._container.duration or 0) / av.time_base
        self.duration_s = 0.0
        """How far decoding has come."""
        self._others_s = 0.0  # how far the tracks that are not decoded have come
        self.damaged = 0
        self.skipped = 0
        self.first_frame_s = 0.0
        tracks = [s for s in (self._video, self._audio) if s and s.start_time is not None]
        self._origin_s = min((float(s.start_time * s.time_base) for s in tracks), default=None)

    def read(self, rate_hz: float | None, sound: bool = True) -> Iterator[Frame | Sound]:
        """Frames thinned to `rate_hz` (None for no frames) and 16 kHz sound, as they are stored."""
        video = self._video if rate_hz else None
        audio = self._audio if sound else None
        streams = [stream for stream in (video, audio) if stream]
        if not streams:
            raise InputError(f"{self.source}: has no {'video' if rate_hz else 'sound'} track")
        frames = _Frames(self, rate_hz or 1, video)
        blocks = _Blocks(self)
        for decoded in self._decode(streams):
            if isinstance(decoded, av.VideoFrame):
                yield from frames.take(decoded)
            else:
                yield from blocks.take(decoded)
        yield from blocks.finish()
        if not self.duration_s:
            raise InputError(f"{self.source}: nothing in it can be decoded; copy it again")

    def notes(self) -> list[str]:
        """What was wrong with the file, once it has been read."""
        notes = []
        if self.stated_duration_s - max(self.duration_s, self._others_s) > _SHORTFALL_S:
            notes.append(
                f"{self.source} is cut short: {self.duration_s:.1f} s "
                f"of {self.stated_duration_s:.1f} s could be read"
            )
        if self.damaged:
            notes.append(
                f"{self.source} is damaged: {self.damaged} packets could not be decoded whole"
            )
        elif self.first_frame_s > _SHORTFALL_S / 2:
            notes.append(f"{self.source} has no readable picture before {self.first_frame_s:.1f} s")
        if self.skipped:
            notes.append(f"{self.source}: {self.skipped} frames out of time order were skipped")
        return notes

    def close(self) -> None:
        self._container.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    def place(self, stamp_s: float | None, expected_s: float) -> float:
        """A stamp as time from the start. Raw streams have none, and joined files start anew."""
        if stamp_s is None:
            return expected_s
        step_s = inf if self._origin_s is None else stamp_s - self._origin_s - expected_s
        if self._origin_s is None or not -_MAX_REWIND_S < step_s < _MAX_GAP_S:
            self._origin_s = stamp_s - expected_s
        return max(stamp_s - self._origin_s, 0.0)

    def _decode(self, streams: list[Any]) -> Iterator[Any]:
        try:
            for packet in self._container.demux():
                if packet.stream not in streams:
                    self._pass_over(packet)
                    continue
                try:
                    decoded = packet.decode()
                except av.FFmpegError:
                    self.damaged += 1
                else:
                    self.damaged += packet.is_corrupt or any(d.is_corrupt for d in decoded)
                    yield from decoded
        except av.FFmpegError:
            self.damaged += 1

    def _pass_over(self, packet: Any) -> None:
        """A file's stated length is its longest track's, which may be this one."""
        if packet.pts is not None:
            end_s = float((packet.pts + (packet.duration or 0)) * packet.time_base)
            self._others_s = max(self._others_s, end_s - (self._origin_s or 0))


class _Frames:
    """Thins, shrinks and turns upright. Only the frames that are kept are converted."""

    def __init__(self, media: Media, rate_hz: float, stream: Any) -> None:
        self._media = media
        self._limit = RateLimit(rate_hz)
        self._period_s = 1 / float((stream and stream.guessed_rate) or 25)
        self._pixel_aspect = float((stream and stream.sample_aspect_ratio) or 1)
        self._time_s = -inf
        self._reformatter = av.video.reformatter.VideoReformatter()

    def take(self, decoded: Any) -> Iterator[Frame]:
        time_s = self._media.place(decoded.time, max(self._time_s + self._period_s, 0.0))
        if time_s <= self._time_s:
            self._media.skipped += 1
            return
        if self._time_s == -inf:
            self._media.first_frame_s = time_s
        self._time_s = time_s
        self._media.duration_s = max(self._media.duration_s, time_s + self._period_s)
        if self._limit.admits(time_s):
            width, height = working_size(round(decoded.width * self._pixel_aspect), decoded.height)
            picture = self._reformatter.reformat(
                decoded, width, height, "bgr24", threads=1
            ).to_ndarray()
            turns = round(decoded.rotation / 90)
            yield Frame(time_s, np.ascontiguousarray(np.rot90(picture, turns)))


class _Blocks:
    """Mixes down, resamples and cuts into blocks of a quarter of a second."""

    def __init__(self, media: Media) -> None:
        self._media = media
        self._resampler: Any = None
        self._shape: tuple[str, str, int] | None = None
        self._time_s = 0.0

    def take(self, decoded: Any) -> Iterator[Sound]:
        shape = (decoded.format.name, decoded.layout.name, decoded.rate)
        stamp_s = self._media.place(decoded.time, self._time_s)
        if shape != self._shape or stamp_s - self._time_s > _SHORTFALL_S:
            yield from self.finish()
            # Mixed down to floats, stereo would come out 3 dB louder; to integers it does not.
            self._resampler = av.AudioResampler("s16", "mono", SAMPLE_RATE_HZ, _BLOCK_SAMPLES)
            self._shape, self._time_s = shape, max(stamp_s, self._time_s)
        decoded.pts = None
        yield from self._blocks(decoded)

    def finish(self) -> Iterator[Sound]:
        if self._resampler:
            yield from self._blocks(None)

    def _blocks(self, decoded: Any) -> Iterator[Sound]:
        for block in self._resampler.resample(decoded):
            samples = block.to_ndarray()[0].astype(np.float32) / 32768
            sound = Sound(self._time_s, samples, SAMPLE_RATE_HZ)
            self._time_s = sound.end_s
            self._media.duration_s = max(self._media.duration_s, sound.end_s)
            yield sound


def read_frames(path: Path, rate_hz: float) -> Iterator[Frame]:
    with Media(path) as media:
        yield from (item for item in media.read(rate_hz, sound=False) if isinstance(item, Frame))


def read_samples(path: Path) -> NDArray[np.float32]:
    """A whole sound track, as 16 kHz mono."""
    with Media(path) as media:
        return np.concatenate([s.samples for s in media.read(None) if isinstance(s, Sound)])
