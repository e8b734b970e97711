"""The bundled clip, saved again in the ways that cameras and phones save video."""

from fractions import Fraction
from functools import cache

import av
import numpy as np

from rmdd_cli.commands.demo import CLIP

DURATION_S = 10.15
ASLEEP_S = (4.4, 8.9)


@cache
def pictures():
    """The clip's frames at half size, 20 a second."""
    with av.open(CLIP) as clip:
        return [
            frame.to_ndarray(
                format="bgr24", width=frame.width // 4 * 2, height=frame.height // 4 * 2
            )
            for frame in clip.decode(video=0)
        ]


def picture_at(time_s):
    return pictures()[min(int(time_s * 20 + 1e-6), len(pictures()) - 1)]


def steady(fps, seconds=DURATION_S):
    return np.arange(0, seconds, 1 / fps)


def write_video(
    path, times_s, change=lambda picture: picture, rotation=0, codec="libx264", **muxing
):
    with av.open(path, "w", options=muxing) as video:
        options = {"preset": "ultrafast", "g": "20"} if codec == "libx264" else {"qmax": "4"}
        stream = video.add_stream(codec, rate=round(len(times_s) / times_s[-1]), options=options)
        stream.codec_context.height, stream.codec_context.width = change(picture_at(0)).shape[:2]
        if path.suffix != ".avi":
            stream.codec_context.time_base = Fraction(1, 1000)
        if rotation:
            stream.set_display_rotation(rotation)
        for time_s in times_s:
            picture = np.ascontiguousarray(change(picture_at(time_s % DURATION_S)))
            frame = av.VideoFrame.from_ndarray(picture, format="bgr24")
            frame.pts, frame.time_base = round(time_s * 1000), Fraction(1, 1000)
            video.mux(stream.encode(frame))
        video.mux(stream.encode())
    return path
