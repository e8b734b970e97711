"""RMDD's own verdict: a glance at the scene, then a close one at the driver's head."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rmdd_common.readings import Detection
from rmdd_vision import boxes, crops
from rmdd_vision.cabin_net import CabinNet, Glance
from rmdd_vision.crops import Grey
from rmdd_vision.labels import (
    BEHAVIORS,
    CALLING,
    FRONT,
    MIRRORED_SIDE,
    OBJECTS,
    SIDE,
    UNKNOWN,
    object_of,
)
from rmdd_vision.occupants import SURE_HEAD, driver_head, held_by
from rmdd_vision.verdict import Hints, Verdict

_NEEDS = {name: np.array([object_of(label) == name for label in BEHAVIORS]) for name in OBJECTS}
_CLOSE_UP_SAY = 0.5  # from the side, the close-up does not show the hands on the wheel
#: Whatever is strange about a new driver reads as grooming. Calling is lowered with it, so that
#: a hand at the head is no likelier to be taken for a call.
_SIDE_PRIOR = np.array([0.3 if label in ("grooming", *CALLING) else 1 for label in BEHAVIORS])
_UNSEEN = 0.02
_HEADLESS_ODDS = 0.3  # an empty seat is no evidence
_PHONE_ODDS = 1.5  # training shows far more empty hands at the head than drivers do
_SIDE_SMOKING_ODDS = 0.2
_PLAINLY_SAFE = 0.6


@dataclass
class _Glances:
    """Those of one picture; None where it has not been taken."""

    scene: tuple[Glance, str] | None = None
    close: Glance | None = None


class TwoGlances:
    def __init__(self, path: Path) -> None:
        self._net = CabinNet(path)
        self._spare: _Glances | None = None

    def judge(self, grey: Grey, hints: Hints) -> Verdict:
        """While the driver is plainly safe, the glances take turns, and each serves two frames.

        Any doubt takes both from this frame, so an old glance is never evidence against the driver.
        """
        fresh = _Glances()
        if hints.follows and self._spare:
            glances, scenes_turn = self._spare, self._spare.scene is None
            verdict = self._judge(grey, hints, glances)
            if scenes_turn:
                fresh.scene = glances.scene
            if _plainly_safe(verdict, glances):
                self._spare = fresh if scenes_turn else _Glances(close=glances.close)
                return verdict
        verdict = self._judge(grey, hints, fresh)
        self._spare = _Glances(fresh.scene) if _plainly_safe(verdict, fresh) else None
        return verdict

    def _judge(self, grey: Grey, hints: Hints, glances: _Glances) -> Verdict:
        """Fills in the glances that are missing."""
        glances.scene = glances.scene or self._scene(grey, hints.view == MIRRORED_SIDE)
        scene, view = glances.scene
        side = view in (SIDE, MIRRORED_SIDE)
        found = driver_head(scene.heads, hints.seat, grey.shape[1])
        head = hints.seat if hints.seated else None
        head = found.box if found and found.score > SURE_HEAD else head
        anchor = head or hints.seat or (found and found.box)  # a hand may be hiding the face
        if view == UNKNOWN and not head:
            return Verdict("the view is unlike a cab with a driver", view)
        if not anchor:
            if side:
                return Verdict("", view, _named(scene.chances), tuple(scene.objects))
            return Verdict("no driver is in view", view, objects=tuple(scene.objects))
        # From the front too, a right-hand-drive car gets the close-up of a left-hand-drive one.
        mirror = view == MIRRORED_SIDE if side else 2 * boxes.centre(anchor)[0] < grey.shape[1]
        close = glances.close or self._net.glance(grey, crops.close_up(anchor, mirror))
        glances.close = close
        near = held_by(anchor, close.objects, scene.heads)
        wide = scene.objects if side else held_by(anchor, scene.objects, scene.heads)
        if side:
            chances = _from_side(scene, close, near)
        else:
            chances = _from_front(scene, wide, close, near, 1.0 if head else _HEADLESS_ODDS)
        # A cigarette is too small for the scene to judge.
        objects = boxes.distinct(near + [item for item in wide if item.label != "smoking"])
        return Verdict("", view if side else FRONT, _named(chances), tuple(objects), head)

    def _scene(self, grey: Grey, mirror: bool) -> tuple[Glance, str]:
        """A right-hand-drive car seen from the side is judged in the mirror."""
        glance = self._net.glance(grey, crops.scene(grey, mirror))
        if glance.view == MIRRORED_SIDE:
            mirror = not mirror
            glance = self._net.glance(grey, crops.scene(grey, mirror))
        if glance.view == MIRRORED_SIDE:  # it cannot tell which way the driver faces
            return glance, FRONT
        return glance, MIRRORED_SIDE if mirror and glance.view == SIDE else glance.view


def _plainly_safe(verdict: Verdict, glances: _Glances) -> bool:
    return glances.close is not None and verdict.chance("safe") >= _PLAINLY_SAFE


def _from_side(scene: Glance, close: Glance, near: Sequence[Detection]) -> NDArray[np.float64]:
    """No side view in training has a real smoker, so that is for the close-up alone to say."""
    odds = scene.chances * close.chances**_CLOSE_UP_SAY * _SIDE_PRIOR
    odds /= odds.sum()
    odds[_NEEDS["smoking"]] = _SIDE_SMOKING_ODDS * _agreed_odds("smoking", close, near)
    return odds / odds.sum()


def _from_front(
    scene: Glance, wide: Sequence[Detection], close: Glance, near: Sequence[Detection], prior: float
) -> NDArray[np.float64]:
    """Only what needs an object is named, and the classifier and detector must agree on it."""
    odds = np.array([label == "safe" for label in BEHAVIORS], float)
    for name, labels in _NEEDS.items():
        glance, agreed = close, _agreed_odds(name, close, near)
        if name == "phone" and (from_afar := _agreed_odds(name, scene, wide)) > agreed:
            glance, agreed = scene, from_afar
        agreed *= _PHONE_ODDS if name == "phone" else 1
        odds[labels] = prior * agreed * glance.chances[labels] / glance.chances[labels].sum()
    return odds / odds.sum()


def _agreed_odds(name: str, glance: Glance, objects: Sequence[Detection]) -> float:
    """The geometric mean of the classifier's odds and the detector's."""
    seen = max((item.score for item in objects if item.label == name), default=_UNSEEN)
    both = np.clip([glance.chances[_NEEDS[name]].sum(), seen], 1e-4, 0.98)
    return float(np.prod(both / (1 - both)) ** 0.5)


def _named(chances: NDArray[np.float64]) -> dict[str, float]:
    return dict(zip(BEHAVIORS, chances.tolist(), strict=True))
