"""What `fit` and `calibrate` print."""

from pathlib import Path
from typing import TYPE_CHECKING

from rmdd_cli.output import print_json

if TYPE_CHECKING:
    from rmdd_drunk.model import Model

_LISTED = 8


def print_model(model: "Model", path: Path, as_json: bool) -> None:
    from rmdd_drunk.rise import margin_of

    air = model.air
    if as_json:
        fields = ("rows", "channels", "limit", "air")
        print_json({"model": path} | {name: getattr(model, name) for name in fields})
        return
    few = len(model.channels) <= _LISTED
    channels = ", ".join(model.channels) if few else f"{len(model.channels)} channels"
    print(f"Fitted on {model.rows} sober rows of {channels}. The limit is {model.limit:.4g}.")
    if air:
        risen = air.level + margin_of(air, air.level)
        print(f"Sober air reads {air.level:.4g} ± {air.spread:.2g}; a rise starts at {risen:.4g}.")
    else:
        print("There is no alcohol column, so any anomaly alarms.")
    print(f"Saved as {path}.")
