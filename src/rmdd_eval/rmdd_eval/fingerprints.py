"""Short vectors that stay alike when a picture or sound is resized, re-encoded or made louder.

They describe the whole frame coarsely, and recognise no face or voice.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from rmdd_common.inputs import Frame, Picture, Sound
from rmdd_io.sources import open_source
from rmdd_vision.stills import SUFFIXES, read_still

Prints = NDArray[np.float32]
"""One unit vector a row; the dot product of two is their likeness. A blank picture's is 0."""

PICTURE, COLOURS, SOUND = KINDS = ("picture", "colours", "sound")

_SIDE, _KEPT = 32, 16
_WEIGHTS = np.hypot(*np.indices((_KEPT, _KEPT), np.float32))  # or the coarsest shapes decide alone
MIRROR = np.tile(np.array([1, -1], np.float32), _KEPT * _KEPT // 2)
"""Turns a picture's print into its mirror image's."""

_MAX_FRAMES = 64
_SOUND_S, _BLOCK, _HOP, _BINS = 30, 512, 128, 128  # up to 4 kHz, which every codec keeps
_FLOOR_DB = 40


def fingerprints(path: Path) -> dict[str, Prints]:
    """By kind. A video has up to 64 prints spread over it, and a sound one of its first 30 s."""
    if path.suffix.lower() in SUFFIXES:
        picture = read_still(path)[0]
        return {PICTURE: _picture_print(picture)[None], COLOURS: _colour_print(picture)[None]}
    with open_source(path) as source:
        if source.has_video:
            frames = (item for item in source.read(2, sound=False) if isinstance(item, Frame))
            return {PICTURE: _video_prints(frames)}
        return {SOUND: _sound_print(s for s in source.read(None) if isinstance(s, Sound))[None]}


def _picture_print(picture: Picture) -> Prints:
    return grey_print(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY))


def _colour_print(picture: Picture) -> Prints:
    """Too vague to prove a copy, but it outlasts a crop, and so says where to look for one."""
    roots = np.sqrt(cv2.calcHist([picture], [0, 1, 2], None, [8] * 3, [0, 256] * 3).ravel())
    return roots / np.linalg.norm(roots)


def grey_print(grey: NDArray[Any]) -> Prints:
    small = cv2.resize(grey.astype(np.float32), (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    vector = (cv2.dct(small)[:_KEPT, :_KEPT] * _WEIGHTS).ravel()
    return vector / np.linalg.norm(vector) if small.std() > 1 else np.zeros_like(vector)


def _video_prints(frames: Iterable[Frame]) -> Prints:
    prints, stride = [], 1
    for count, frame in enumerate(frames):
        if count % stride == 0:
            prints.append(_picture_print(frame.image))
        if len(prints) > _MAX_FRAMES:
            prints, stride = prints[::2], 2 * stride
    return np.array(prints, np.float32).reshape(-1, len(MIRROR))


def _sound_print(sounds: Iterable[Sound]) -> Prints:
    parts = [np.zeros(_BLOCK, np.float32)]
    for sound in sounds:
        parts.append(sound.samples)
        if sound.end_s >= _SOUND_S:
            break
    blocks = np.lib.stride_tricks.sliding_window_view(np.concatenate(parts), _BLOCK)[::_HOP]
    power = np.abs(np.fft.rfft(blocks * np.hanning(_BLOCK))[:, :_BINS]) ** 2
    level_db = 10 * np.log10(power + 1e-12)
    level_db = np.maximum(level_db, level_db.max() - _FLOOR_DB)
    audible = np.flatnonzero(level_db.max(axis=1) >= level_db.max() - _FLOOR_DB / 2)
    return grey_print(level_db[audible[0] : audible[-1] + 1])
