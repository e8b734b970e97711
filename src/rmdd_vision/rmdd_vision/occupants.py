"""Which head is the driver's, and which objects are."""

from collections.abc import Sequence

from rmdd_common.readings import Detection
from rmdd_common.timing import ramp
from rmdd_vision import boxes
from rmdd_vision.boxes import Box

SURE_HEAD = 0.3
_LIKELY_HEAD = 0.1
_LEAN_HEADS = 1.3
_SIZES = (0.6, 1.7)
_REACH_HEADS = 3.5


def driver_head(heads: Sequence[Detection], seat: Box | None, width: int) -> Detection | None:
    """The head at `seat`. With no seat known, the nearest to the lens that is not at an edge."""
    if seat:
        return next((h for h in heads if h.score > SURE_HEAD and _same_head(h.box, seat)), None)

    def claim(head: Detection) -> float:
        x = boxes.centre(head.box)[0] / width
        sure = ramp(head.score, 0.05, 0.6) ** 2
        return boxes.size(head.box) * sure * (1 + ramp(min(x, 1 - x), 0.05, 0.25))

    return max((head for head in heads if head.score > _LIKELY_HEAD), key=claim, default=None)


def held_by(
    driver: Box, objects: Sequence[Detection], heads: Sequence[Detection]
) -> list[Detection]:
    """The objects within the driver's reach that are not nearer to someone else."""
    others = [
        head.box for head in heads if head.score > SURE_HEAD and boxes.iou(head.box, driver) < 0.2
    ]

    def own(box: Box) -> bool:
        reach = _reach(box, driver)
        rivals = (head for head in others if boxes.size(box) < 2.5 * boxes.size(head))
        return reach < _REACH_HEADS and all(reach < _reach(box, head) for head in rivals)

    return [item for item in objects if own(item.box)]


def _reach(thing: Box, head: Box) -> float:
    """How far it is from below that chin, in heads."""
    side = max(boxes.size(head), 1.0)
    return boxes.distance(thing, (head[0], head[1] + side / 2, head[2], head[3] + side / 2)) / side


def _same_head(box: Box, seat: Box) -> bool:
    side = boxes.size(seat)
    near = boxes.distance(box, seat) < _LEAN_HEADS * side
    return near and _SIZES[0] * side < boxes.size(box) < _SIZES[1] * side
