"""Paints each panel of a scene into its area."""

from itertools import groupby, pairwise
from math import isfinite, isnan

from PyQt5.QtCore import QLineF, QPointF, QRectF, Qt
from PyQt5.QtGui import QColor, QPainter, QPen

from rmdd_common.causes import BRANCHES, CRITICAL, NOTICE, WARNING
from rmdd_common.health import OK, WARN, Status, subject_of
from rmdd_common.readings import Reading
from rmdd_common.windows import Window
from rmdd_monitor.dashboard.scene import Sample, Scene
from rmdd_monitor.dashboard.texts import headline_of, remark_on
from rmdd_monitor.dashboard.theme import (
    CALM,
    CARD,
    CENTRE,
    INK,
    LEVEL_COLOURS,
    PAPER,
    RIGHT,
    RULE,
    SOFT,
    fill,
    font,
    sign,
    write,
)
from rmdd_monitor.trip_record import GAP_S
from rmdd_monitor.wording import clock_text, title_of

# Background and text. The three differ in lightness and in polarity as well as in hue.
_BANNERS = {
    NOTICE: (QColor("#14405f"), INK),
    WARNING: (QColor("#dc9f2c"), PAPER),
    CRITICAL: (QColor("#b81f12"), QColor("#ffffff")),
}


def paint_banner(painter: QPainter, area: QRectF, scene: Scene) -> None:
    headline = headline_of(scene)
    back, ink = _BANNERS.get(headline.level, (CARD, INK))
    fill(painter, area, back)
    x, y, right = area.x(), area.y(), area.right() - 16
    sign(painter, QPointF(x + 40, y + 38), 42, headline.level, ink if headline.level else CALM)
    if headline.level:
        mark = "i" if headline.level == NOTICE else "!"
        write(
            painter,
            QRectF(x + 20, y + 20, 40, 42 if headline.level == WARNING else 36),
            mark,
            26,
            back,
            CENTRE,
            bold=True,
        )
    title = headline.title.upper() if headline.alerting else headline.title
    write(painter, QRectF(x + 78, y + 4, area.width() - 210, 42), title, 34, ink, bold=True)
    write(painter, QRectF(x + 78, y + 46, area.width() - 210, 24), headline.remark, 18, ink)
    if scene.window and scene.window.available:
        risk = f"{scene.window.risk:.2f}"
        write(painter, QRectF(right - 110, y + 4, 110, 42), risk, 34, ink, RIGHT, bold=True)
        write(painter, QRectF(right - 110, y + 46, 110, 24), "risk", 18, ink, RIGHT)


def paint_branches(painter: QPainter, area: QRectF, scene: Scene) -> None:
    fill(painter, area)
    held = {reading.branch: reading for reading in scene.window.readings} if scene.window else {}
    height = (area.height() - 8) / len(BRANCHES)
    for place, branch in enumerate(BRANCHES):
        row = QRectF(area.x() + 14, area.y() + 4 + place * height, area.width() - 28, height)
        if place:
            painter.fillRect(QRectF(row.x(), round(row.y()), row.width(), 1), RULE)
        top, below = row.adjusted(0, 5, 0, 29 - height), row.adjusted(0, 29, 0, 49 - height)
        reading = held.get(branch)
        if scene.window and reading and reading.available:
            write(painter, top, title_of(branch), 17, bold=True)
            _paint_score(painter, top.adjusted(108, 0, 0, 0), reading, scene.window)
            added = scene.window.contributions.get(branch, 0.0)
            if added >= 0.005:
                write(painter, below, f"adds {added:.2f}", 14, INK, RIGHT)
                below.adjust(0, 0, -76, 0)
            write(painter, below, remark_on(reading, scene.readings.get(branch)), 14, SOFT)
        else:
            write(painter, top, title_of(branch), 17, SOFT, bold=True)
            write(painter, top, "unavailable", 15, SOFT, RIGHT)
            reason = reading.reason if reading else ""
            write(painter, below, reason[:1].upper() + reason[1:], 14, SOFT)


def _paint_score(painter: QPainter, area: QRectF, reading: Reading, window: Window) -> None:
    score = min(max(reading.score, 0.0), 1.0) if isfinite(reading.score) else 0.0
    track = QRectF(area.x(), area.center().y() - 6, area.width() - 58, 12)
    colour = LEVEL_COLOURS[WARNING] if score >= window.threshold else CALM
    fill(painter, track, RULE, 3)
    fill(painter, QRectF(track.x(), track.y(), track.width() * score, 12), colour, 3)
    write(painter, area, f"{score:.2f}", 19, INK, RIGHT, bold=True)


def paint_risk(painter: QPainter, area: QRectF, scene: Scene) -> None:
    fill(painter, area)
    plot = area.adjusted(52, 9, -14, -20)
    start_s, end_s = scene.span_s

    def point(time_s: float, risk: float) -> QPointF:
        share = (time_s - start_s) / (end_s - start_s)
        return QPointF(plot.x() + plot.width() * share, plot.bottom() - plot.height() * risk)

    changes = [next(run) for _, run in groupby(scene.history, lambda sample: sample.level)]
    for first, after in pairwise([*changes, *scene.history[-1:]]):
        if colour := LEVEL_COLOURS.get(level := first.level):
            band = QRectF(point(first.time_s, 1), point(after.time_s, 0))
            painter.fillRect(band, QColor(*colour.getRgb()[:3], 60))
            sign(painter, QPointF(band.center().x(), plot.bottom() - 9), 11, level, colour)
    painter.fillRect(QRectF(plot.x(), plot.bottom(), plot.width(), 1), RULE)
    if scene.window:
        y = point(0, scene.window.threshold).y()
        painter.setPen(QPen(SOFT, 1, Qt.PenStyle.DashLine))
        painter.drawLine(QLineF(plot.x(), y, plot.right(), y))
        write(
            painter, QRectF(area.x(), y - 9, 46, 18), f"{scene.window.threshold:g}", 13, SOFT, RIGHT
        )
    painter.setPen(QPen(CALM, 2))
    # Separate lines: Qt takes far longer over one wide, smoothed path.
    painter.drawLines([QLineF(point(*a[:2]), point(*b[:2])) for a, b in _steps(scene)])
    axis = QRectF(plot.x(), plot.bottom() + 2, plot.width(), 16)
    write(painter, QRectF(area.x(), plot.bottom() - 14, 46, 18), "Risk", 13, INK, RIGHT, bold=True)
    write(
        painter,
        axis,
        f"{end_s - start_s:.0f} s ago" if scene.live else clock_text(start_s),
        12,
        SOFT,
    )
    write(painter, axis, "now" if scene.live else clock_text(end_s), 12, SOFT, RIGHT)
    if not scene.live:
        painter.fillRect(
            QRectF(point(scene.time_s, 1).x() - 1, plot.y() - 3, 2, plot.height() + 6), INK
        )


def _steps(scene: Scene) -> list[tuple[Sample, Sample]]:
    """The ends of the plot's lines: none across a gap, and one for a whole level stretch."""
    steps: list[tuple[Sample, Sample]] = []
    for before, after in pairwise(scene.history):
        if isnan(before.risk + after.risk) or after.time_s - before.time_s > GAP_S:
            continue
        if steps and steps[-1][1] is before and abs(steps[-1][0].risk - after.risk) < 0.01:
            before = steps.pop()[0]
        steps.append((before, after))
    return steps


def paint_health(painter: QPainter, area: QRectF, scene: Scene) -> None:
    """Each node with its sign, the worst first; then what the worst says, if there is room."""
    if not scene.nodes:
        text = "No node is reporting" if scene.live else "This bag holds no node health"
        write(painter, area.adjusted(6, 0, 0, 0), text, 13, SOFT)
    x = area.x() + 4
    for name, status in _worst_first(scene):
        painter.setFont(font(13))
        width = painter.fontMetrics().horizontalAdvance(name) + 2
        _paint_status(painter, QPointF(x + 6, area.center().y()), status)
        colour = SOFT if status.level == OK else INK
        write(painter, QRectF(x + 15, area.y(), width, area.height()), name, 13, colour)
        x += width + 23
    for _, status in _worst_first(scene)[:1]:
        if status.level != OK and area.right() - x > 100:
            rest = QRectF(x, area.y(), area.right() - x - 4, area.height())
            write(painter, rest, status.message.partition(";")[0], 13, INK, RIGHT)


def paint_nodes(painter: QPainter, area: QRectF, scene: Scene) -> None:
    """What each node says of itself."""
    fill(painter, area)
    height = min((area.height() - 12) / max(len(scene.nodes), 1), 30)
    for place, (name, status) in enumerate(_worst_first(scene)):
        row = QRectF(area.x() + 36, area.y() + 6 + place * height, area.width() - 50, height)
        _paint_status(painter, QPointF(area.x() + 20, row.center().y()), status)
        units = (("rate_hz", "Hz"), ("latency_ms", "ms"))
        figures = [f"{status.values[key]} {unit}" for key, unit in units if key in status.values]
        write(painter, QRectF(row.x(), row.y(), 108, height), name, 15, bold=True)
        write(
            painter,
            row.adjusted(112, 0, -140, 0),
            status.message,
            14,
            INK if status.level else SOFT,
        )
        write(painter, row, " · ".join(figures), 14, SOFT, RIGHT)


def _worst_first(scene: Scene) -> list[tuple[str, Status]]:
    named = [(subject_of(name), status) for name, status in scene.nodes.items()]
    return sorted(named, key=lambda node: (-node[1].level, node[0]))


def _paint_status(painter: QPainter, centre: QPointF, status: Status) -> None:
    level = {OK: "", WARN: WARNING}.get(status.level, CRITICAL)
    sign(painter, centre, 12, level, LEVEL_COLOURS.get(level, CALM))
