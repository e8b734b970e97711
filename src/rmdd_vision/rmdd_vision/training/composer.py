"""Makes up training crops in which neither the cab nor the person gives the label away."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from random import Random

import cv2
import numpy as np

from rmdd_vision import boxes, crops
from rmdd_vision.boxes import Box
from rmdd_vision.crops import HEIGHT, WIDTH, Crop, Grey
from rmdd_vision.labels import (
    BEHAVIORS,
    FRONT,
    MAPS,
    MIRRORED_SIDE,
    OBJECTS,
    SIDE,
    SIDE_ONLY,
    UNKNOWN,
    members,
    mirrored,
    object_of,
)
from rmdd_vision.training import effects, hands
from rmdd_vision.training.examples import Example

_WHOLE = (0.0, 0.0, WIDTH, HEIGHT)
_EMPTY_HANDED = ("safe", *SIDE_ONLY)
_FRONT_SHARES = {"": 0.55, "phone": 0.27, "smoking": 0.14, "drinking": 0.04}
_SMALLEST_HEAD, _SMALLEST_PALM = 45, 20  # pixels
_SELDOM_AT_THE_HEAD = ("texting_left", "texting_right", "radio")


@dataclass
class Lesson:
    """A crop, and all that is known of it."""

    pixels: Grey
    behaviors: tuple[str, ...] = BEHAVIORS
    """One of these is true."""
    view: str = ""
    found: list[tuple[str, Box]] = field(default_factory=list)
    unmarked: set[str] = field(default_factory=set)
    """Heat maps on which something may be missing from `found`."""
    somewhere: str = ""
    """An object that is in the crop, though nobody knows where."""


class _Pool:
    def __init__(self, examples: Sequence[Example], weight: Callable[[Example], float]) -> None:
        self._examples = examples
        self._weights = list(accumulate(weight(e) * e.sample.weight for e in examples))

    def __len__(self) -> int:
        return len(self._examples)

    def pick(self, rng: Random) -> Example:
        return rng.choices(self._examples, cum_weights=self._weights)[0]


def _front_pool(examples: Sequence[Example]) -> _Pool:
    totals: dict[str, float] = defaultdict(float)
    for example in examples:
        totals[object_of(example.sample.label)] += example.sample.weight
    return _Pool(examples, lambda e: _FRONT_SHARES[(n := object_of(e.sample.label))] / totals[n])


class Composer:
    def __init__(self, examples: Sequence[Example], rng: Random) -> None:
        self._rng = rng
        side = [e for e in examples if e.sample.view == SIDE]
        front = [e for e in examples if e.sample.view == FRONT]
        headed = [e for e in front if e.head]
        sharp = [e for e in headed if e.head and boxes.size(e.head) > _SMALLEST_HEAD]
        people = Counter(e.sample.subject for e in side)
        self._side = _Pool(side, lambda e: people[e.sample.subject] ** -0.5)
        self._side_heads = _Pool(
            [e for e in side if e.head],
            lambda e: 0.3 if e.sample.label in _SELDOM_AT_THE_HEAD else 1,
        )
        self._alike = {label: [e for e in side if e.sample.label == label] for label in BEHAVIORS}
        self._front, self._front_heads = _front_pool(front), _front_pool(sharp or headed)
        self._donors = _front_pool([e for e in headed if e.held or e.bare_hand])
        self._empty_hands, self._gripping_hands = (
            [
                hand
                for e in front
                if object_of(e.sample.label) == name
                for hand in e.hands[:1]
                if hand.palm > _SMALLEST_PALM
            ]
            for name in ("", "phone")
        )
        self._all = examples
        self._shares: dict[Callable[[], Lesson], float] = {
            self._side_scene: 11 * bool(self._side),
            self._side_close_up: 3.5 * bool(self._side_heads),
            self._front_scene: 4.5 * bool(self._front),
            self._front_close_up: 12.3 * bool(self._front_heads),
            self._nobody: 0.7,
        }

    def lesson(self) -> Lesson:
        lesson = self._rng.choices(list(self._shares), list(self._shares.values()))[0]()
        # Were a cigarette lost in the murk, the network would learn that murk is smoking.
        harsh = lesson.behaviors != ("smoking",) and lesson.view != SIDE
        if harsh and self._rng.random() < 0.12:
            lesson.pixels = effects.murk(lesson.pixels, self._rng)
        else:
            lesson.pixels = effects.camera(lesson.pixels, self._rng)
        return lesson

    def _side_scene(self) -> Lesson:
        rng = self._rng
        example = self._side.pick(rng)
        mirror = rng.random() < 0.06  # only to learn the direction: in use, it is mirrored back
        crop = self._shaken(crops.scene(example.grey, mirror), 0.75, 1.1, 0.11, 13)
        lesson = self._cut(example, crop)
        lesson.view = MIRRORED_SIDE if mirror else SIDE
        alike = self._alike.get(example.sample.label)
        if not mirror and alike and rng.random() < 0.45:
            # Two drivers who do the same thing share the picture, so neither can be memorised.
            other = rng.choice(alike)
            if other.grey.shape == example.grey.shape and example.head and other.head:
                (x, y), (u, v) = boxes.centre(example.head), boxes.centre(other.head)
                twin = self._cut(other, replace(crop, x=crop.x + u - x, y=crop.y + v - y))
                cut = crop.to_crop(example.head)[2] + rng.uniform(0.05, 0.2) * WIDTH
                self._splice(lesson, twin, int(np.clip(cut, 0, WIDTH)))
        if rng.random() < 0.4:
            self._erase(lesson)
        return lesson

    def _side_close_up(self) -> Lesson:
        example = self._side_heads.pick(self._rng)
        assert example.head
        crop = crops.close_up(example.head, self._rng.random() < 0.3)
        crop = self._shaken(crop, 0.8, 1.25, 0.07, 15)
        lesson = self._cut(example, crop)
        if example.sample.label in ("safe", "radio") and self._rng.random() < 0.2:
            self._light_up(lesson, example, crop)
        return lesson

    def _front_scene(self) -> Lesson:
        rng = self._rng
        example = self._front.pick(rng)
        crop = crops.scene(example.grey, rng.random() < 0.5)
        crop = self._shaken(crop, 0.8, rng.choice((1.2, 2.0)), 0.2, 10)
        lesson = self._front_lesson(example, crop)
        lesson.view = FRONT
        if self._front_heads and rng.random() < 0.4:
            lesson.behaviors = BEHAVIORS
            side = rng.uniform(18, 55)
            x, y = rng.uniform(0, WIDTH), rng.uniform(0.1, 0.6) * HEIGHT
            self._seat(lesson, self._front_heads.pick(rng), boxes.around(x, y, side, side))
        return lesson

    def _front_close_up(self) -> Lesson:
        rng = self._rng
        example = self._front_heads.pick(rng)
        assert example.head
        crop = self._shaken(crops.close_up(example.head, rng.random() < 0.5), 0.75, 1.25, 0.07, 25)
        lesson = self._front_lesson(example, crop)
        if rng.random() < 0.12:  # a passenger, whose doings are not the driver's
            side = rng.uniform(25, 55)
            x, y = rng.choice((0.06, 0.94)) * WIDTH, rng.uniform(0.15, 0.6) * HEIGHT
            self._seat(lesson, self._front_heads.pick(rng), boxes.around(x, y, side, side))
        return lesson

    def _nobody(self) -> Lesson:
        rng = self._rng
        example = rng.choice(self._all)
        height, width = example.grey.shape
        side = rng.uniform(0.25, 0.5) * width
        x, y = rng.uniform(0.15, 0.85) * width, rng.uniform(0.15, 0.85) * height
        reach = boxes.around(x, y, side, side)
        empty = example.head and not any(boxes.shared_area(reach, b) for _, b in example.found)
        if empty and not object_of(example.sample.label):
            pixels = Crop(x, y, side, 0.75 * side).cut(example.grey)
        else:
            pixels = effects.pattern(rng)
        return Lesson(pixels, _EMPTY_HANDED, UNKNOWN)

    def _front_lesson(self, example: Example, crop: Crop) -> Lesson:
        rng = self._rng
        lesson = self._cut(example, crop)
        if not example.head:
            return lesson
        head = crop.to_crop(example.head)
        side = boxes.size(head)
        body = self._body(example, crop)
        if rng.random() < 0.45:
            lesson.pixels = effects.infrared(lesson.pixels, body, rng)
        if rng.random() < 0.25:
            x, y = boxes.centre(head)
            chest = boxes.around(
                x + rng.uniform(-1.3, 1.3) * side, y + 1.3 * side, 1.2 * side, side
            )
            if not lesson.somewhere and not any(
                boxes.shared_area(chest, b) for _, b in lesson.found
            ):
                effects.print_on(lesson.pixels, chest, rng)
        chance = rng.random()
        if not object_of(example.sample.label):
            if chance < 0.11:
                self._light_up(lesson, example, crop)
            elif chance < 0.27 and self._donors:
                self._lend_hand(lesson, head)
            elif chance < 0.55 and self._empty_hands:
                self._raise_hand(lesson, head, crop.to_crop((0, 0, *example.grey.shape[::-1])))
                inside = crop.cut(np.full_like(example.grey, 255))
                lesson.pixels = cv2.min(lesson.pixels, inside)
        x, y = rng.uniform(0, WIDTH), rng.uniform(0, HEIGHT)
        spot = boxes.around(x, y, side, side)
        if rng.random() < 0.35 and not any(boxes.shared_area(spot, b) for _, b in lesson.found):
            if rng.random() < 0.35:
                side *= rng.uniform(0.5, 1.0)
                angle_deg = rng.choice((0, 0, 90)) + rng.uniform(-15, 15)
                effects.phone(lesson.pixels, (x, y), (side / 2, side), angle_deg, rng)  # in a mount
            else:
                effects.stick(lesson.pixels, x, y, head, rng)
        return lesson

    def _cut(self, example: Example, crop: Crop) -> Lesson:
        label, front = example.sample.label, example.sample.view == FRONT
        name = object_of(label)
        turn = mirrored if crop.mirror else str
        lesson = Lesson(crop.cut(example.grey), tuple(map(turn, members(label))))
        lesson.unmarked = {m for m in MAPS if m not in OBJECTS} - {
            turn(m) for m, _ in example.found
        }
        moved = [(turn(kind), crop.to_crop(box)) for kind, box in example.found]
        lesson.found = [(kind, box) for kind, box in moved if _shown(box) > 0.4]
        if name and not example.held:
            lesson.unmarked.add(name)
            whole = not label.startswith("texting") or crop.width > 0.75 * example.grey.shape[1]
            lesson.somewhere = name if whole else ""
        elif name and not any(kind == name for kind, _ in lesson.found):
            if any(kind == name and _shown(box) for kind, box in moved):
                lesson.unmarked.add(name)
                lesson.behaviors += _EMPTY_HANDED if front else ()
            elif front:
                lesson.behaviors = _EMPTY_HANDED
        elif front and not name:
            lesson.behaviors = _EMPTY_HANDED
        elif front and name == "phone" and example.head and example.held:
            lesson.behaviors = _phone_use(
                label, crop.to_crop(example.held), crop.to_crop(example.head)
            )
        return lesson

    def _body(self, example: Example, crop: Crop) -> Grey:
        """A mask of the person and what they hold."""
        assert example.body is not None and example.head
        mask = crop.cut(cv2.resize(example.body, example.grey.shape[::-1]))
        mask = cv2.max(mask, effects.oval(crop.to_crop(example.head), 1.2))
        if held := example.held or example.bare_hand:
            return cv2.max(mask, effects.oval(crop.to_crop(held), 1.1))
        if object_of(example.sample.label):
            return cv2.max(mask, effects.oval(crop.to_crop(example.head), 2.2))
        return mask

    def _light_up(self, lesson: Lesson, example: Example, crop: Crop) -> None:
        """A painted cigarette, where the face is large enough to show one."""
        assert example.head
        head = crop.to_crop(example.head)
        if example.mouth and (side := boxes.size(head)) > 40:
            x, y = boxes.centre(crop.to_crop(example.mouth))
            x += self._rng.uniform(-0.1, 0.1) * side
            lesson.found.append(("smoking", effects.stick(lesson.pixels, x, y, head, self._rng)))
            lesson.behaviors = ("smoking",)

    def _raise_hand(self, lesson: Lesson, head: Box, picture: Box) -> None:
        rng = self._rng
        if rng.random() < 0.33:
            hands.raise_empty(lesson.pixels, rng.choice(self._empty_hands), head, rng)
            return
        gripping = self._gripping_hands and rng.random() < 0.65
        hand = rng.choice(self._gripping_hands if gripping else self._empty_hands)
        use, pixels = rng.choice(("calling", "texting")), lesson.pixels.copy()
        box = hands.raise_phone(pixels, hand, head, use == "calling", rng)
        shown = boxes.common(box, boxes.common(picture, _WHOLE))
        stands_out = effects.brightness(cv2.absdiff(pixels, lesson.pixels), shown) > 28
        if stands_out and boxes.area(shown) > 0.4 * boxes.area(box):
            lesson.pixels, lesson.behaviors = pixels, _phone_use(use, box, head)
            lesson.found.append(("phone", shown))

    def _lend_hand(self, lesson: Lesson, head: Box) -> None:
        """Someone else's hand, full or empty, in the same place beside this head."""
        rng = self._rng
        donor = self._donors.pick(rng)
        thing, label = donor.held or donor.bare_hand, donor.sample.label
        assert donor.head and thing
        crop = _aligned(donor.head, head, rng.random() < 0.5)
        name = object_of(label)
        face_level = effects.brightness(donor.grey, donor.head)
        far = boxes.distance(thing, donor.head) > boxes.size(donor.head)
        if name == "phone" and far and rng.random() < 0.6:  # held up towards the lens
            side = boxes.size(head) * rng.uniform(0.8, 2.0)
            x, y = boxes.centre(head)
            x += rng.choice((-1, 1)) * rng.uniform(0.35, 0.8) * (side + boxes.size(head))
            crop = _aligned(
                thing, boxes.around(x, y + rng.uniform(0, 0.7) * side, side, side), crop.mirror
            )
        box = crop.to_crop(thing)
        if _shown(box) < 0.6:
            return
        reach = (*box[:3], box[3] + 0.5 * boxes.size(box))  # down to the wrist
        mask = effects.oval(reach, rng.uniform(1.2, 1.6) + (name == "smoking"))
        mask = cv2.min(mask, self._body(donor, crop))
        gain = effects.brightness(lesson.pixels, head) / face_level * rng.uniform(0.85, 1.3)
        lent = cv2.convertScaleAbs(crop.cut(donor.grey), alpha=gain)
        lesson.pixels = effects.blend(lesson.pixels, lent, mask)
        if name:
            lesson.found.append((name, box))
            lesson.behaviors = _phone_use(label, box, head) if name == "phone" else (name,)

    def _seat(self, lesson: Lesson, guest: Example, head: Box) -> None:
        """Another person in the picture, unless they would hide something that counts."""
        assert guest.head
        if lesson.somewhere or (object_of(guest.sample.label) and not guest.held):
            return
        crop = _aligned(guest.head, head, self._rng.random() < 0.5)
        x, y = boxes.centre(head)
        side = boxes.size(head)
        reach = boxes.around(x, y + 0.7 * side, 2.6 * side, 3.6 * side)
        if any(boxes.shared_area(reach, box) > 0.1 * boxes.area(box) for _, box in lesson.found):
            return
        seated = self._cut(guest, crop)
        mask = cv2.min(self._body(guest, crop), effects.oval(reach, 1.0))
        lesson.pixels = effects.blend(lesson.pixels, seated.pixels, mask)
        lesson.found += [
            (k, b) for k, b in seated.found if boxes.shared_area(b, reach) > boxes.area(b) / 2
        ]

    def _splice(self, lesson: Lesson, twin: Lesson, cut: int) -> None:
        lesson.pixels[:, cut:] = twin.pixels[:, cut:]
        lesson.found = [(kind, box) for kind, box in lesson.found if boxes.centre(box)[0] < cut]
        lesson.found += [(kind, box) for kind, box in twin.found if boxes.centre(box)[0] >= cut]
        lesson.unmarked |= twin.unmarked | {object_of(lesson.behaviors[0])} - {""}
        lesson.somewhere = ""

    def _erase(self, lesson: Lesson) -> None:
        rng = self._rng
        width, height = rng.randint(30, 90), rng.randint(25, 70)
        x, y = rng.randrange(WIDTH - width), rng.randrange(HEIGHT - height)
        patch = (x, y, x + width, y + height)
        if not any(boxes.shared_area(patch, box) > boxes.area(box) / 3 for _, box in lesson.found):
            lesson.pixels[y : y + height, x : x + width] = rng.randrange(256)

    def _shaken(self, crop: Crop, near: float, far: float, shift: float, angle_deg: float) -> Crop:
        rng = self._rng
        zoom, stretch = rng.uniform(near, far), 2 ** rng.uniform(-0.13, 0.13)
        return Crop(
            crop.x + rng.uniform(-shift, shift) * crop.width,
            crop.y + rng.uniform(-shift, shift) * crop.height,
            crop.width * zoom * stretch,
            crop.height * zoom / stretch,
            crop.mirror,
            rng.uniform(-angle_deg, angle_deg),
        )


def _shown(box: Box) -> float:
    return boxes.shared_area(box, _WHOLE) / max(boxes.area(box), 1e-6)


def _aligned(source: Box, target: Box, mirror: bool) -> Crop:
    """The crop in which `source` lands on `target`."""
    scale = boxes.size(source) / boxes.size(target)
    (x, y), (u, v) = boxes.centre(source), boxes.centre(target)
    dx, dy = (WIDTH / 2 - u) * (-scale if mirror else scale), (HEIGHT / 2 - v) * scale
    return Crop(x + dx, y + dy, WIDTH * scale, HEIGHT * scale, mirror)


def _phone_use(label: str, phone: Box, head: Box) -> tuple[str, ...]:
    """From the front, the driver's right hand is at the picture's left."""
    hand = "right" if boxes.centre(phone)[0] < boxes.centre(head)[0] else "left"
    uses = {member.partition("_")[0] for member in members(label)}
    return tuple(f"{use}_{hand}" for use in sorted(uses))
