"""The alcohol branch's parameters. Those from `ica` on take effect when a model is fitted."""

from pathlib import Path
from typing import Annotated, Any, Literal

from rmdd_common.params import Params, about
from rmdd_common.paths import home

_LIVE = ("model", "warm_up_s", "stuck_s")


class DrunkParams(Params, frozen=True):
    section = "drunk"

    model: Annotated[
        str, about("A fitted model; empty for the calibration stored under RMDD_HOME.")
    ] = ""
    warm_up_s: Annotated[
        float, about("The longest wait for the MQ-3 to settle; 0 if it is kept warm.", 0, 3600)
    ] = 600.0
    stuck_s: Annotated[
        float, about("An MQ-3 that gives one value for this long is stuck.", 10, 3600)
    ] = 120.0

    ica: Annotated[
        Literal["amuse", "fastica"],
        about("Fitting: separate sources by their autocorrelation, or by non-Gaussianity."),
    ] = "amuse"
    monitored: Annotated[
        Literal["sources", "residuals"],
        about("Fitting: chart all sources, or what the dominant ones leave unexplained."),
    ] = "sources"
    components: Annotated[
        int, about("Fitting: the number of dominant components; 0 to go by `variance`.", 0, 256)
    ] = 0
    variance: Annotated[
        float, about("Fitting: the share of variance that the dominant components hold.", 0.1, 1)
    ] = 0.9
    distance: Annotated[Literal["w1", "w2"], about("Fitting: the Kantorovich distance.")] = "w2"
    window: Annotated[int, about("Fitting: the rows in the moving window.", 1, 200)] = 5
    nu: Annotated[float, about("Fitting: DEWMA's smoothing, ν.", 0.01, 1)] = 0.25
    alpha: Annotated[float, about("Fitting: the chart's false-alarm rate, α.", 1e-4, 0.2)] = 0.01
    limit: Annotated[
        Literal["held_out", "in_sample"],
        about("Fitting: set the limit on rows that the model has not seen, or on its own."),
    ] = "held_out"
    rise: Annotated[
        float, about("Fitting: the MQ-3 has risen at this share above its baseline.", 0, 10)
    ] = 0.5

    def model_path(self) -> Path:
        return Path(self.model).expanduser() if self.model else home() / "alcohol.json"

    def model_files(self) -> list[Path]:
        return [path for path in [self.model_path()] if path.is_file()]

    def fitting_values(self) -> dict[str, Any]:
        return {name: value for name, value in self.values().items() if name not in _LIVE}
