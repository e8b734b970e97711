"""RMDD's own verdict: a glance at the scene, then a close one at the driver's head."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rmdd_common.readings import Detection
from rmdd_vision import boxes, crops
from rmdd_vision.boxes import Box
from rmdd_vision.cabin_net import CabinNet, Glance
from rmdd_vision.crops import Grey
from rmdd_vision.labels import BEHAVIORS, FRONT, MIRRORED_SIDE, OBJECTS, SIDE, UNKNOWN, object_of
from rmdd_vision.occupants import driver_head, held_by
from rmdd_vision.verdict import Verdict

_NEEDS = {name: np.array([object_of(label) == name for label in BEHAVIORS]) for name in OBJECTS}
_CLOSE_UP_SAY = 0.5  # from the side, the close-up does not show the hands on the wheel
_UNSEEN = 0.01


class TwoGlances:
    def __init__(self, path: Path) -> None:
        self._net = CabinNet(path)

    def judge(self, grey: Grey, seat: Box | None, last_view: str) -> Verdict:
        scene, view = self._scene(grey, last_view == MIRRORED_SIDE)
        side = view in (SIDE, MIRRORED_SIDE)
        head = driver_head(scene.heads, seat, grey.shape[1])
        anchor = head or seat  # a hand or a phone may hide the face
        if view == UNKNOWN and not head:
            return Verdict("the view is unlike a cab with a driver", view)
        if not anchor:
            if side:
                return Verdict("", view, _named(scene.chances), tuple(scene.objects))
            return Verdict("no driver is in view", view, objects=tuple(scene.objects))
        close = self._net.glance(grey, crops.close_up(anchor, view == MIRRORED_SIDE))
        near = held_by(anchor, close.objects, scene.heads)
        wide = scene.objects if side else held_by(anchor, scene.objects, scene.heads)
        chances = _from_side(scene, close) if side else _from_front(scene, wide, close, near)
        # The close-up's word is the better one on whatever it shows whole.
        frame = crops.close_up(anchor).to_picture((0, 0, crops.WIDTH, crops.HEIGHT))
        beyond = [
            d for d in wide if side or boxes.shared_area(d.box, frame) < 0.9 * boxes.area(d.box)
        ]
        objects = tuple(boxes.distinct(near + beyond))
        return Verdict("", view if side else FRONT, _named(chances), objects, head)

    def _scene(self, grey: Grey, mirror: bool) -> tuple[Glance, str]:
        """A right-hand-drive car seen from the side is judged in the mirror."""
        glance = self._net.glance(grey, crops.scene(grey, mirror))
        if glance.view == MIRRORED_SIDE:
            mirror = not mirror
            glance = self._net.glance(grey, crops.scene(grey, mirror))
        if glance.view == MIRRORED_SIDE:  # it cannot tell which way the driver faces
            return glance, FRONT
        return glance, MIRRORED_SIDE if mirror and glance.view == SIDE else glance.view


def _from_side(scene: Glance, close: Glance) -> NDArray[np.float64]:
    chances = scene.chances * close.chances**_CLOSE_UP_SAY
    return chances / chances.sum()


def _from_front(
    scene: Glance, wide: Sequence[Detection], close: Glance, near: Sequence[Detection]
) -> NDArray[np.float64]:
    """Only what needs an object is named, and the classifier and detector must agree on it."""
    odds = np.array([label == "safe" for label in BEHAVIORS], float)
    for name, labels in _NEEDS.items():
        glance, agreed = close, _agreed_odds(name, close, near)
        if name == "phone" and (from_afar := _agreed_odds(name, scene, wide)) > agreed:
            glance, agreed = scene, from_afar
        odds[labels] = agreed * glance.chances[labels] / glance.chances[labels].sum()
    return odds / odds.sum()


def _agreed_odds(name: str, glance: Glance, objects: Sequence[Detection]) -> float:
    """The geometric mean of the classifier's odds and the detector's."""
    seen = max((item.score for item in objects if item.label == name), default=_UNSEEN)
    both = np.clip([glance.chances[_NEEDS[name]].sum(), seen], 1e-4, 0.98)
    return float(np.prod(both / (1 - both)) ** 0.5)


def _named(chances: NDArray[np.float64]) -> dict[str, float]:
    return dict(zip(BEHAVIORS, chances.tolist(), strict=True))
