"""Reads the state of each eye from its pixels, which the mesh's landmarks do poorly."""

from dataclasses import dataclass
from math import atan2, dist, inf, isnan, nan

import numpy as np

from rmdd_common.timing import ramp
from rmdd_face.crops import Grey, Patch, Points
from rmdd_face.patch_model import PatchModel

COLUMNS, ROWS = 48, 32

#: The mesh's points along each lid, from the outer corner in: the driver's right eye, then left.
UPPER_LIDS = np.array(
    [[33, 246, 161, 160, 159, 158, 157, 173, 133], [263, 466, 388, 387, 386, 385, 384, 398, 362]]
)
LOWER_LIDS = np.array(
    [[33, 7, 163, 144, 145, 153, 154, 155, 133], [263, 249, 390, 373, 374, 380, 381, 382, 362]]
)

_SPAN_SHARE = 0.62  # of the distance between the outer corners: twice an eye's width
_CORNERS = UPPER_LIDS[:, [0, -1]]
_HIDDEN_LOGITS = 2.0, -2.0
_SHADED_LOGIT, _HIDDEN_MEMORY_S = -0.8, 1.0
_ONE_EYE_LOGIT = 3.0  # one eye that is this clear is enough, as under a fringe
_FAR_EYE_DEG = 55.0, 15.0
_PROFILE_DEG = 45.0  # the mesh understates a turn: this is nearly a profile
_MIN_EYE_PX = 11
_DEG_PER_WIDTH = 70.0


@dataclass(frozen=True)
class Eye:
    closed_logit: float
    hidden_logit: float
    """Log-odds that no eye can be made out: dark glasses, glare, hair or a hand."""
    opening: float
    """The gap between the lids over the eye's width, as the eye aspect ratio has it."""
    iris_x: float
    """From the middle of the eye towards the nose, in eye widths."""


@dataclass(frozen=True)
class Eyes:
    """Both together; NaN when neither can be read."""

    shut_logit: float = nan
    opening: float = nan
    yaw_deg: float = nan

    @property
    def hidden(self) -> bool:
        return isnan(self.opening)


def eye_patches(points: Points) -> list[Patch]:
    """Around each eye, with the nose to the right."""
    right, left = points[_CORNERS].tolist()
    width = _SPAN_SHARE * dist(right[0], left[0])
    angle = atan2(left[0][1] - right[0][1], left[0][0] - right[0][0])
    return [
        Patch((outer[0] + inner[0]) / 2, (outer[1] + inner[1]) / 2, width, angle, mirrored)
        for (outer, inner), mirrored in ((right, False), (left, True))
    ]


class EyeReader:
    def __init__(self, model: PatchModel) -> None:
        self._model = model
        self._time_s, self._hidden_logit = -inf, 0.0

    def read(self, time_s: float, grey: Grey, patches: list[Patch], yaw_deg: float) -> Eyes:
        """An eye counts for less as it is hidden, or as the head turns it from the camera."""
        if abs(yaw_deg) > _PROFILE_DEG or patches[0].width < 2 * _MIN_EYE_PX:
            return Eyes()
        rows = self._model.run([patch.cut(grey, COLUMNS, ROWS) for patch in patches])
        right, left = (Eye(*row) for row in rows)
        # Reflections pass for an eye now and then, but sunglasses stay on.
        hidden_logit = min(
            (right.hidden_logit + left.hidden_logit) / 2,
            _ONE_EYE_LOGIT + min(right.hidden_logit, left.hidden_logit),
        )
        share, self._time_s = min((time_s - self._time_s) / _HIDDEN_MEMORY_S, 1.0), time_s
        self._hidden_logit += share * (hidden_logit - self._hidden_logit)
        weights = [
            ramp(eye.hidden_logit, *_HIDDEN_LOGITS) * ramp(away_deg, *_FAR_EYE_DEG)
            for eye, away_deg in ((right, -yaw_deg), (left, yaw_deg))
        ]
        if max(weights) < 0.5 or self._hidden_logit > _SHADED_LOGIT:
            return Eyes()

        def mean(one: float, other: float) -> float:
            return (weights[0] * one + weights[1] * other) / sum(weights)

        logit = mean(right.closed_logit, left.closed_logit)
        turn_deg = _DEG_PER_WIDTH * mean(right.iris_x, -left.iris_x) * ramp(logit, 0, -3)
        return Eyes(logit, max(mean(right.opening, left.opening), 0.0), turn_deg)
