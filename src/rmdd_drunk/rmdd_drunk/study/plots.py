"""The paper's figures, as PNG files."""

from collections.abc import Mapping
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from rmdd_drunk.study.comparison import Comparison
from rmdd_drunk.study.importance import Labelled

_BLUE, _RED = "#2166ac", "#b2182b"
_CLASSES = (("sober", False, _BLUE), ("drunk", True, _RED))
_MAX_POINTS = 4000
_MAX_CHANNELS = 12


def draw_comparison(comparison: Comparison, folder: Path) -> list[Path]:
    """The control charts (Figures 5 and 6), and F1 by scheme (Figure 7)."""
    caption = comparison.name.replace("_", " ")
    figure, panels = _grid(len(comparison.traces), 2, (6.5, 1.7), f"Control charts: {caption}")
    rows = np.arange(len(comparison.drunk))[:: ceil(len(comparison.drunk) / _MAX_POINTS)]
    plain = [trace for trace in comparison.traces if not trace.scheme.endswith("DEWMA")]
    by_name = {trace.scheme: trace for trace in comparison.traces}
    paired = (t for trace in plain for t in (trace, by_name[f"{trace.scheme}-DEWMA"]))
    for axes, trace in zip(panels, paired, strict=True):
        shade = {"transform": axes.get_xaxis_transform(), "alpha": 0.12, "linewidth": 0}
        axes.fill_between(rows, 0, 1, comparison.drunk[rows], color=_RED, label="drunk", **shade)
        axes.plot(rows, trace.values[rows], color=_BLUE, linewidth=0.8, label="statistic")
        axes.axhline(trace.limit, color="black", linestyle="--", linewidth=1, label="limit")
        axes.set(title=trace.scheme, yscale="log", xmargin=0)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=3)
    figure.supxlabel("test row")

    bars, [axes] = _grid(1, 1, (7, 5), f"F1: {caption}")
    _bars(axes, {name: figures["f1"] for name, figures in comparison.summary["schemes"].items()})
    return _save(folder, {f"{comparison.name}_charts": figure, f"{comparison.name}_f1": bars})


def draw_explanation(
    data: Labelled, scores: Mapping[str, Mapping[str, float]], folder: Path
) -> list[Path]:
    """Violins, RadViz, importance and SHAP (Figures 1, 2, 3 and 8), of the leading channels."""
    forest = scores["random_forest"]
    shown = sorted(forest, key=lambda name: -forest[name])[:_MAX_CHANNELS]
    rows = data.rows[:, [data.channels.index(name) for name in shown]]
    figures = {"violins": _violins(shown, rows, data), "radviz": _radviz(shown, rows, data)}
    for name, title, methods in (
        ("importance", "Share of importance", ("random_forest", "catboost")),
        ("shap", "Mean absolute SHAP value", ("shap_random_forest", "shap_xgboost")),
    ):
        figures[name], panels = _grid(2, 2, (5.5, 1.5 + 0.3 * len(shown)), title)
        for axes, method in zip(panels, methods, strict=True):
            _bars(axes, {channel: scores[method][channel] for channel in shown})
            axes.set_title(method.removeprefix("shap_").replace("_", " "))
    return _save(folder, figures)


def _violins(names: list[str], rows: Any, data: Labelled) -> Figure:
    figure, panels = _grid(len(names), min(len(names), 6), (2.4, 3.2), "Distributions")
    for axes, name, values in zip(panels, names, rows.T, strict=True):
        parts = axes.violinplot([values[data.drunk == d] for _, d, _ in _CLASSES], showmedians=True)
        for body, (*_, colour) in zip(parts["bodies"], _CLASSES, strict=True):
            body.set_facecolor(colour)
        axes.set(title=name, xticks=[1, 2], xticklabels=[label for label, *_ in _CLASSES])
    return figure


def _radviz(names: list[str], rows: Any, data: Labelled) -> Figure:
    """Each row rests where springs to the anchors balance, each as stiff as its scaled value."""
    figure, [axes] = _grid(1, 1, (7.5, 6.5), "RadViz")
    anchors = np.exp(2j * np.pi * np.arange(len(names)) / len(names))
    springs = (rows - rows.min(axis=0)) / np.ptp(rows, axis=0).clip(min=1e-300)
    points = springs @ anchors / springs.sum(axis=1).clip(min=1e-300)
    circle = np.exp(2j * np.pi * np.linspace(0, 1, 200))
    axes.plot(circle.real, circle.imag, color="grey", linewidth=0.8)
    for label, drunk, colour in _CLASSES:
        own = points[data.drunk == drunk]
        axes.scatter(own.real, own.imag, s=10, color=colour, alpha=0.6, label=label)
    axes.scatter(anchors.real, anchors.imag, color="black")
    for name, anchor in zip(names, 1.08 * anchors, strict=True):
        axes.text(anchor.real, anchor.imag, name, ha="left" if anchor.real > 0 else "right")
    axes.set(aspect="equal", xlim=(-1.5, 1.5), ylim=(-1.2, 1.2))
    axes.set_axis_off()
    axes.legend(loc="lower right")
    return figure


def _grid(
    count: int, columns: int, panel_in: tuple[float, float], title: str
) -> tuple[Figure, list[Any]]:
    rows = ceil(count / columns)
    figure = Figure((panel_in[0] * columns, panel_in[1] * rows), layout="constrained")
    figure.suptitle(title)
    return figure, [figure.add_subplot(rows, columns, index + 1) for index in range(count)]


def _bars(axes: Any, values: Mapping[str, float]) -> None:
    axes.bar_label(
        axes.barh(list(values), list(values.values()), color=_BLUE), fmt="%.3f", padding=3
    )
    axes.invert_yaxis()
    axes.margins(x=0.15)


def _save(folder: Path, figures: Mapping[str, Figure]) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{name}.png" for name in figures]
    for path, figure in zip(paths, figures.values(), strict=True):
        figure.savefig(path, dpi=100)
    return paths
