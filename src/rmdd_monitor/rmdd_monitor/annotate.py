"""Draws what the branches saw onto a picture: head, eyes and lips, gaze, and objects."""

from collections.abc import Sequence
from dataclasses import replace
from math import dist, isfinite

import cv2
import numpy as np

from rmdd_common.inputs import Picture
from rmdd_common.readings import BehaviorReading, FaceReading
from rmdd_monitor.gaze import gaze_of

_HEAD, _OUTLINE, _GAZE, _OBJECT = (240, 200, 130), (255, 255, 150), (255, 255, 255), (60, 190, 255)
_SHADOW = (20, 16, 12)
_Colour = tuple[int, int, int]


def fitted(picture: Picture, width: int, height: int) -> Picture:
    """A copy, as large as fits."""
    scale = min(width / picture.shape[1], height / picture.shape[0])
    size = [max(round(length * scale), 1) for length in picture.shape[1::-1]]
    if scale < 0.5:  # two steps alias little, in a fraction of INTER_AREA's time
        picture = cv2.resize(picture, [2 * length for length in size])
    return cv2.resize(picture, size)


def annotate(picture: Picture, face: FaceReading | None, behavior: BehaviorReading | None) -> None:
    """Draw in place."""
    if face:
        _outline(picture, face.outline)
        _box(picture, face.head_box, _HEAD)
        _gaze(picture, face)
    for found in behavior.objects if behavior else ():
        _box(picture, found.box, _OBJECT, f"{found.label} {found.score:.2f}")


def close_up(picture: Picture, face: FaceReading, width: int, height: int) -> Picture | None:
    """The head alone, filling that size, with its eyes, lips and gaze drawn on."""
    if len(corners := _pixels(picture, face.head_box)) != 2:
        return None
    size, centre = np.array([width, height]), np.mean(corners, axis=0)
    scale = height / (1.15 * max(corners[1][1] - corners[0][1], 1))
    shift = size / 2 - scale * centre
    head = cv2.warpAffine(picture, np.column_stack([scale * np.eye(2), shift]), (width, height))

    def moved(shares: Sequence[float]) -> tuple[float, ...]:
        points = np.reshape(shares[: len(shares) // 2 * 2], (-1, 2)) * picture.shape[1::-1]
        return tuple(((scale * points + shift) / size).ravel())

    _outline(head, moved(face.outline))
    _gaze(head, replace(face, head_box=moved(face.head_box)))
    return head


def caption(picture: Picture, text: str, corner: Sequence[int] = (0, 0)) -> None:
    """Light text on a dark strip, below and to the right of `corner` where it fits."""
    scale = 0.42 * _weight(picture) ** 0.5
    (width, height), below = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, 1)
    x = max(min(corner[0], picture.shape[1] - width - 8), 0)
    y = max(min(corner[1], picture.shape[0] - height - below - 6), 0)
    cv2.rectangle(picture, (x, y), (x + width + 8, y + height + below + 6), _SHADOW, -1)
    start = (x + 4, y + height + 4)
    cv2.putText(picture, text, start, cv2.FONT_HERSHEY_SIMPLEX, scale, _GAZE, 1, cv2.LINE_AA)


def _weight(picture: Picture) -> int:
    return max(round(max(picture.shape[:2]) / 320), 1)


def _pixels(picture: Picture, shares: Sequence[float]) -> list[list[int]]:
    """x, y pairs in pixels; none if any of them is unusable."""
    if len(shares) % 2 or not isfinite(sum(shares)):
        return []
    points = np.clip(np.reshape(shares, (-1, 2)), -1, 2) * picture.shape[1::-1]
    return points.round().astype(int).tolist()


def _outline(picture: Picture, outline: Sequence[float]) -> None:
    points = _pixels(picture, outline)
    # Dots would hide a small face.
    radius = round(np.ptp(points, axis=0).max() / 70) if points else 0
    for point in points:
        cv2.circle(
            picture, point, min(radius, 2), _OUTLINE, -1, cv2.LINE_AA if radius else cv2.LINE_8
        )


def _box(picture: Picture, box: Sequence[float], colour: _Colour, label: str = "") -> None:
    if len(corners := _pixels(picture, box)) == 2:
        cv2.rectangle(picture, *corners, _SHADOW, _weight(picture) + 1)
        cv2.rectangle(picture, *corners, colour, _weight(picture))
        if label:
            caption(picture, label, (corners[0][0], corners[1][1] + 1))


def _gaze(picture: Picture, face: FaceReading) -> None:
    corners, direction = _pixels(picture, face.head_box), gaze_of(face)
    if len(corners) == 2 and direction:
        (left, top), (right, bottom) = corners
        x, y, length = (left + right) / 2, top + 0.35 * (bottom - top), 1.3 * (right - left)
        tip = round(x + length * direction[0]), round(y + length * direction[1])
        start, weight = (round(x), round(y)), _weight(picture)
        barb = min(8 * weight / max(dist(start, tip), 1), 0.6)
        for colour, width in ((_SHADOW, weight + 1), (_GAZE, weight)):
            cv2.arrowedLine(picture, start, tip, colour, width, cv2.LINE_AA, 0, barb)
