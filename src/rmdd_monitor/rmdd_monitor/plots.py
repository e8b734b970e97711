"""Inline SVG plots for `page`. Series take their colours in order, and keep a legend's words."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import ceil, floor, isfinite, log10

from markupsafe import Markup

from rmdd_monitor.page import join
from rmdd_monitor.wording import clock_text

Points = Sequence[tuple[float, float]]

_WIDTH, _RIGHT = 960, 930
_LABELS = 170  # the room for row labels
_AXIS = 48
_COLOURS = 6
_TIME_STEPS_S = (1, 2, 5, 10, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 86_400)


@dataclass(frozen=True)
class Lane:
    """A row of a timeline. Each span is a start, an end and the text shown on hovering."""

    label: str
    colour: str
    spans: Sequence[tuple[float, float, str]]


def line_plot(series: Mapping[str, Points], x_label: str, y_label: str) -> Markup:
    """Lines on axes that start at 0. A point that is not finite breaks its line."""
    points = [p for line in series.values() for p in line if isfinite(p[0] + p[1])]
    x_ticks = _ticks(max((x for x, _ in points), default=1))
    y_ticks = _ticks(max((y for _, y in points), default=1))
    x, y = _scale(x_ticks[-1], _AXIS, _RIGHT), _scale(y_ticks[-1], 300, 40)
    parts = [_legend(series, y_label), *_rules(y_ticks, y, _AXIS)]
    parts += [_text(x(tick), 318, f"{tick:g}", "middle") for tick in x_ticks]
    parts.append(_text((_AXIS + _RIGHT) / 2, 338, x_label, "middle"))
    for index, line in enumerate(series.values()):
        parts += _lines([(x(a), y(b)) for a, b in line], _colour(index))
    return _svg(346, f"{y_label} against {x_label}", parts)


def column_plot(labels: Sequence[str], series: Mapping[str, Sequence[float]], unit: str) -> Markup:
    """Stacked columns, one for each label."""
    stacks = list(zip(*series.values(), strict=True))
    ticks = _ticks(max(map(sum, stacks), default=1))
    y, pitch = _scale(ticks[-1], 220, 40), (_RIGHT - _AXIS) / max(len(labels), 1)
    width, every = min(0.76 * pitch, 64), ceil(8 * max(map(len, labels), default=0) / pitch + 0.3)
    parts = [_legend(series, unit), *_rules(ticks, y, _AXIS)]
    for place, (label, stack) in enumerate(zip(labels, stacks, strict=True)):
        middle = _AXIS + pitch * (place + 0.5)
        for colour, low, high, tip in _pieces(label, series, stack):
            parts.append(_rect(middle - width / 2, y(high), width, y(low) - y(high), colour, tip))
        if place % every == 0:
            parts.append(_text(middle, 238, label, "middle"))
    return _svg(246, unit, parts)


def bar_plot(labels: Sequence[str], series: Mapping[str, Sequence[float]], unit: str) -> Markup:
    """Stacked bars, one for each label, with their totals."""
    stacks = list(zip(*series.values(), strict=True))
    x = _scale(max(map(sum, stacks), default=0) or 1, _LABELS, _RIGHT - 30)
    parts = [_legend(series, unit)]
    for place, (label, stack) in enumerate(zip(labels, stacks, strict=True)):
        top = 34 + 28 * place
        parts.append(_label(top + 14, label))
        for colour, low, high, tip in _pieces(label, series, stack):
            parts.append(_rect(x(low), top, x(high) - x(low), 20, colour, tip))
        parts.append(_text(x(sum(stack)) + 6, top + 14, f"{sum(stack):.2f}", kind="label"))
    return _svg(34 + 28 * len(labels), unit, parts)


def timeline_plot(
    duration_s: float, groups: Mapping[str, Sequence[Lane]], risk: Points, threshold: float
) -> Markup:
    """Groups of lanes on one time axis, under the risk and its threshold if there is one."""
    x = _scale(duration_s or 1, _LABELS, _RIGHT)
    parts: list[Markup] = []
    top = 22.0
    if risk:
        y = _scale(1, 150, 30)
        parts += [*_rules((0, 0.5, 1), y, _LABELS), _heading(42, "Risk")]
        parts += _lines([(x(time_s), y(value)) for time_s, value in risk], "c0", floor_y=y(0))
        parts.append(_line(_LABELS, y(threshold), _RIGHT, y(threshold), "level"))
        parts.append(_text(_LABELS - 6, y(threshold) + 4, f"threshold {threshold:g}", "end"))
        top = 160
    for heading, lanes in groups.items():
        if lanes:
            parts += [_line(0, top + 4, _RIGHT, top + 4), _heading(top + 22, heading)]
            top += 28
        for lane in lanes:
            parts.append(_label(top + 13, lane.label))
            parts += [_rect(a, top + 1, b - a, 16, lane.colour, t) for a, b, t in _marks(lane, x)]
            top += 22
    step_s = next((s for s in _TIME_STEPS_S if duration_s / s <= 12), duration_s / 10)
    times_s = [step_s * count for count in range(int(duration_s / step_s) + 1)]
    grid = [_line(x(time_s), 22, x(time_s), top) for time_s in times_s]
    grid += [_text(x(time_s), 14, clock_text(time_s), "middle") for time_s in times_s]
    return _svg(top + 4, "Timeline", grid + parts)


def _marks(lane: Lane, x: Callable[[float], float]) -> list[tuple[float, float, str]]:
    """The spans in pixels: each wide enough to see, and those that touch joined."""
    marks: list[tuple[float, float, str]] = []
    for start_s, end_s, tip in sorted(lane.spans):
        left, right = x(start_s), max(x(end_s), x(start_s) + 3)
        if marks and left < marks[-1][1]:
            marks[-1] = (marks[-1][0], max(right, marks[-1][1]), f"{lane.label}: several")
        else:
            marks.append((left, right, tip))
    return marks


def _pieces(
    label: str, names: Iterable[str], stack: Sequence[float]
) -> Iterable[tuple[str, float, float, str]]:
    low = 0.0
    for index, (name, value) in enumerate(zip(names, stack, strict=True)):
        if value > 0:
            yield f"part {_colour(index)}", low, low + value, f"{label}, {name}: {value:.2f}"
            low += value


def _ticks(top: float) -> list[float]:
    """Round values from 0 to `top` or just over."""
    top = top if top > 0 else 1
    unit = 10.0 ** floor(log10(top / 5))
    step = next(unit * size for size in (1, 2, 5, 10) if top / (unit * size) <= 5.001)
    return [round(step * count, 9) for count in range(ceil(top / step - 1e-9) + 1)]


def _scale(top: float, zero_at: float, top_at: float) -> Callable[[float], float]:
    return lambda value: zero_at + (top_at - zero_at) * value / top


def _colour(index: int) -> str:
    return f"c{index % _COLOURS}"


def _legend(names: Iterable[str], unit: str) -> Markup:
    parts, left = [_text(0, 16, unit)], max(7 * len(unit) + 24, _LABELS)
    entries = list(enumerate(names))
    for index, name in entries if len(entries) > 1 else []:
        parts += [_rect(left, 6, 12, 12, _colour(index), name), _text(left + 17, 16, name)]
        left += 7 * len(name) + 32
    return join(parts)


def _rules(ticks: Iterable[float], y: Callable[[float], float], left: float) -> list[Markup]:
    return [
        _line(left, y(tick), _RIGHT, y(tick)) + _text(left - 6, y(tick) + 4, f"{tick:g}", "end")
        for tick in ticks
    ]


def _lines(points: Points, colour: str, floor_y: float | None = None) -> list[Markup]:
    runs: list[list[tuple[float, float]]] = [[]]
    for point in points:
        if isfinite(sum(point)):
            runs[-1].append(point)
        elif runs[-1]:
            runs.append([])
    shapes = [("polyline", run) for run in runs if run]
    if floor_y is not None:
        shapes += [("polygon", [*r, (r[-1][0], floor_y), (r[0][0], floor_y)]) for r in runs if r]
    shape = Markup('<{} class="{}" points="{}"/>')
    return [
        shape.format(tag, colour, " ".join(f"{x:.1f},{y:.1f}" for x, y in r)) for tag, r in shapes
    ]


def _heading(y: float, text: str) -> Markup:
    return Markup('<text y="{:.1f}" font-weight="700">{}</text>').format(y, text.upper())


def _label(y: float, text: str) -> Markup:
    short = text if len(text) <= 21 else f"{text[:20]}…"
    return _text(_LABELS - 10, y, short, "end", "label")


def _text(x: float, y: float, text: str, anchor: str = "start", kind: str = "") -> Markup:
    frame = Markup('<text x="{:.1f}" y="{:.1f}" text-anchor="{}" class="{}">{}</text>')
    return frame.format(x, y, anchor, kind, text)


def _line(x1: float, y1: float, x2: float, y2: float, kind: str = "") -> Markup:
    frame = Markup('<line x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}" class="{}"/>')
    return frame.format(x1, y1, x2, y2, kind)


def _rect(x: float, y: float, width: float, height: float, colour: str, tip: str) -> Markup:
    frame = Markup(
        '<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" class="{}">'
        "<title>{}</title></rect>"
    )
    return frame.format(x, y, width, height, colour, tip)


def _svg(height: float, name: str, parts: Iterable[Markup]) -> Markup:
    frame = Markup(
        '<div class="wide"><svg viewBox="0 0 {} {:.0f}" role="img" aria-label="{}">{}</svg></div>'
    )
    return frame.format(_WIDTH, height, name, join(parts))
