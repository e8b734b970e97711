"""The vision node's parameters."""

from pathlib import Path
from typing import Annotated

from rmdd_common import topics
from rmdd_common.params import Params, about
from rmdd_vision.labels import BEHAVIORS, GROUPS
from rmdd_vision.model_format import SHIPPED


class VisionParams(Params, frozen=True):
    section = "vision"

    image_topic: Annotated[str, about("The camera that sees the driver's head and hands.")] = (
        topics.IMAGE.name
    )
    rate_hz: Annotated[float, about("Frames analysed a second, at most.", 1, 60)] = 4.1
    model: Annotated[str, about("A file from `rmdd train`; empty for the shipped one.")] = ""
    yolo_classifier: Annotated[
        str, about("An Ultralytics classifier, as ONNX, to name behaviours in the model's place.")
    ] = ""
    yolo_detector: Annotated[
        str, about("An Ultralytics detector, as ONNX, to find objects in the model's place.")
    ] = ""
    yolo_classes: Annotated[
        tuple[str, ...], about("What their classes mean, each as `their name=our label`.")
    ] = ()
    timed: Annotated[
        bool, about("Evidence waits for `hold_s`. Off, it is each frame's probability.")
    ] = True
    threshold: Annotated[
        float, about("The probability from which a behaviour counts as seen.", 0.05, 0.99)
    ] = 0.5
    hold_s: Annotated[float, about("How long it must be seen before it alerts.", 0.5, 30)] = 2.0

    def __post_init__(self) -> None:
        for name, label in self.class_labels.items():
            if not name or label not in (*BEHAVIORS, *GROUPS):
                raise ValueError(
                    f"yolo_classes has {name}={label}; write `their name=our label`, "
                    f"with one of {', '.join((*BEHAVIORS, *GROUPS))}"
                )

    @property
    def class_labels(self) -> dict[str, str]:
        pairs = (entry.rpartition("=") for entry in self.yolo_classes)
        return {name.strip(): label.strip() for name, _, label in pairs}

    @property
    def model_path(self) -> Path | None:
        """None when other models do all of its work."""
        if self.yolo_classifier and self.yolo_detector:
            return None
        return Path(self.model).expanduser() if self.model else SHIPPED

    def model_files(self) -> list[Path]:
        theirs = [Path(p).expanduser() for p in (self.yolo_classifier, self.yolo_detector) if p]
        return [self.model_path, *theirs] if self.model_path else theirs
