"""Tells a cropped, shifted or turned copy of a still, by laying the one over the other."""

from pathlib import Path

import cv2
import numpy as np

from rmdd_eval.fingerprints import grey_print
from rmdd_vision.stills import read_still

_SIDE = 200
_CORNERS = 150
_MAX_DIFFERING_BITS = 50
_LEAST_MATCHES = 10
_LEAST_OVERLAP = 0.6


class Sketch:
    """A small grey copy of a still, with its ORB corners."""

    def __init__(self, path: Path) -> None:
        grey = cv2.cvtColor(read_still(path)[0], cv2.COLOR_BGR2GRAY)
        size = [max(round(side * _SIDE / max(grey.shape)), 32) for side in grey.shape[::-1]]
        self.grey = cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
        finder = cv2.ORB_create(_CORNERS, nlevels=4, edgeThreshold=16, fastThreshold=10)
        corners, self.descriptors = finder.detectAndCompute(self.grey, None)
        self.points = np.array([corner.pt for corner in corners], np.float32)


def aligned_likeness(one: Sketch, other: Sketch) -> float:
    """Of the part of `one` that `other` shows too, if that is most of it; otherwise 0.

    Corners that line up prove nothing by themselves: two drivers in one car share most of theirs.
    """
    if min(len(one.points), len(other.points)) < _LEAST_MATCHES:
        return 0.0
    matches = cv2.BFMatcher(cv2.NORM_HAMMING, True).match(one.descriptors, other.descriptors)
    pairs = [(m.queryIdx, m.trainIdx) for m in matches if m.distance < _MAX_DIFFERING_BITS]
    if len(pairs) < _LEAST_MATCHES:
        return 0.0
    ours, theirs = np.transpose(pairs)
    move, fitting = cv2.estimateAffine2D(other.points[theirs], one.points[ours], maxIters=200)
    if move is None or fitting.sum() < _LEAST_MATCHES:
        return 0.0
    size = one.grey.shape[::-1]
    covered = cv2.warpAffine(np.ones_like(other.grey), move, size)
    if covered.mean() < _LEAST_OVERLAP:
        return 0.0
    x, y, width, height = cv2.boundingRect(covered)
    first, second = (
        grey_print(np.where(covered, grey, one.grey.mean())[y : y + height, x : x + width])
        for grey in (one.grey, cv2.warpAffine(other.grey, move, size))
    )
    return float(first @ second)
