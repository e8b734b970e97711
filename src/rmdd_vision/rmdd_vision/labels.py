"""What the models tell apart. Left and right are the driver's own."""

CALLING = ("calling_left", "calling_right")
TEXTING = ("texting_left", "texting_right")
SIDE_ONLY = ("radio", "reaching_behind", "talking_to_passenger", "grooming")
"""A dashboard camera cannot tell these from safe driving."""

BEHAVIORS = ("safe", *CALLING, *TEXTING, "drinking", "smoking", *SIDE_ONLY)

OBJECTS = ("phone", "drinking", "smoking")

#: Labels that stand for any of several behaviours.
GROUPS = {"phone": CALLING + TEXTING, "calling": CALLING, "texting": TEXTING}

HEAD = "head"
MAPS = (HEAD, *OBJECTS, "left_hand", "right_hand")
"""The network's heat maps. The hands only steer training."""

SIDE, MIRRORED_SIDE, FRONT, UNKNOWN = VIEWS = ("side", "mirrored_side", "front", "unknown")
"""`side` is a driver who faces the picture's right edge, as in a left-hand-drive car."""


def members(label: str) -> tuple[str, ...]:
    return GROUPS.get(label, (label,))


def object_of(label: str) -> str:
    """The object that a behaviour or group needs, or an empty string."""
    if members(label)[0] in GROUPS["phone"]:
        return "phone"
    return label if label in OBJECTS else ""


def mirrored(label: str) -> str:
    """The label of the mirror image."""
    other = {"left": "right", "right": "left"}
    return "_".join(other.get(word, word) for word in label.split("_"))


def spelled(name: str) -> str:
    """A class name as labels are written here: `Texting - Left` is `texting_left`."""
    return "_".join(name.lower().replace("-", " ").split())
