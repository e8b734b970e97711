"""An evaluation as one HTML page."""

from collections.abc import Iterator, Mapping
from math import isnan
from pathlib import Path
from typing import Any

from rmdd_eval.fusion.layout import Layout, layouts, span_text
from rmdd_eval.fusion.methods import METHODS
from rmdd_monitor import page
from rmdd_monitor.plots import bar_plot, column_plot, line_plot


def write_report(path: Path, result: Mapping[str, Any]) -> None:
    clips = result["methods"]["hrg_bfv"]["clips"]
    subtitle = f"{clips} clips of {len(result['folds'])} participants, each left out in turn"
    page.write_page(path, "Fusion evaluation", subtitle, _parts(result))


def _parts(result: Mapping[str, Any]) -> Iterator[str]:
    yield _headline(result)
    if result["notes"]:
        yield page.section("Notes", "", *map(page.paragraph, result["notes"]))
    plots = _plots(result)
    for layout in layouts(result):
        yield page.section(layout.title, layout.note, _table(layout), *plots.get(layout.key, ()))
    yield page.section(
        "What made these figures",
        f"RMDD {result['version']}. results.json holds every parameter.",
        page.table(("Model", "SHA-256"), result["models"].items()),
    )


def _headline(result: Mapping[str, Any]) -> str:
    complete, gain = result["methods"]["hrg_bfv"], result["gain_over_legacy"]
    safe, dangerous = complete["clips"] - complete["dangerous"], complete["dangerous"]
    return page.tiles(
        ("False alarms", str(complete["false_alarms"]), f"of {safe} safe clips"),
        ("Missed", str(complete["missed"]), f"of {dangerous} dangerous clips"),
        (
            "Balanced accuracy",
            _cell(complete["balanced_accuracy"]),
            f"95%: {span_text(complete['intervals']['balanced_accuracy'])}",
        ),
        (
            "Over the legacy rule",
            f"{gain['balanced_accuracy']:+.3f}",
            f"95%: {span_text(gain['interval'])}",
        ),
    )


def _plots(result: Mapping[str, Any]) -> dict[str, list[str]]:
    curves = {METHODS[key].title: result["methods"][key]["roc"] for key in ("legacy", "hrg_bfv")}
    covered = {k: r["balanced_accuracy"] for k, r in result["modalities"].items()}
    covered = {letters: value for letters, value in covered.items() if not isnan(value)}
    people = [rows["hrg_bfv"] for rows in result["participants"].values()]
    outcomes = {
        "Right": [row["clips"] - row["missed"] - row["false_alarms"] for row in people],
        "Missed": [row["missed"] for row in people],
        "False alarms": [row["false_alarms"] for row in people],
    }
    unit = "Balanced accuracy"
    return {
        "methods": [line_plot(curves, "Share of safe clips with a warning", "ROC: recall")],
        "modalities": [column_plot(list(covered), {unit: list(covered.values())}, unit)],
        "participants": [bar_plot(list(result["participants"]), outcomes, "Clips")],
    }


def _table(layout: Layout) -> str:
    numbers = [i for i, cell in enumerate(layout.rows[0]) if not isinstance(cell, str)]
    return page.table(layout.header, ([*map(_cell, row)] for row in layout.rows), numbers)


def _cell(value: Any) -> str:
    if value is None or (isinstance(value, float) and isnan(value)):
        return "-"
    return f"{value:.3f}" if isinstance(value, float) else str(value)
