"""Colours, shapes and text. It is dark for the night, and no meaning rests on colour alone."""

from functools import cache

from PyQt5.QtCore import QPointF, QRectF, Qt
from PyQt5.QtGui import QColor, QFont, QPainter, QPen, QPolygonF

from rmdd_common.causes import CRITICAL, NOTICE, WARNING

PAPER, CARD, RULE = QColor("#080b10"), QColor("#141b24"), QColor("#2c3745")
INK, SOFT, CALM = QColor("#dde3ea"), QColor("#94a1b2"), QColor("#5fb0e5")
LEVEL_COLOURS = {NOTICE: CALM, WARNING: QColor("#f0b13a"), CRITICAL: QColor("#ff7a66")}

LEFT = Qt.AlignmentFlag.AlignLeft
CENTRE = Qt.AlignmentFlag.AlignHCenter
RIGHT = Qt.AlignmentFlag.AlignRight

STYLE_SHEET = f"""
QWidget {{ background: {PAPER.name()}; color: {INK.name()}; font-size: 15px }}
QPushButton, QLineEdit, QListWidget {{ background: {CARD.name()}; padding: 0 14px;
    border: 1px solid {RULE.name()}; border-radius: 6px; min-height: 38px }}
QPushButton:pressed, QPushButton:checked {{ background: {RULE.name()} }}
QPushButton:focus, QLineEdit:focus {{ border-color: {CALM.name()}; outline: none }}
QPushButton:disabled {{ color: #566273 }}
QListWidget::item {{ min-height: 42px }}
QSlider {{ min-height: 38px }}
QSlider::groove:horizontal {{ height: 6px; background: {RULE.name()}; border-radius: 3px }}
QSlider::sub-page:horizontal {{ background: {CALM.name()}; border-radius: 3px }}
QSlider::handle:horizontal {{ width: 24px; margin: -9px 0; border-radius: 12px;
    background: {INK.name()} }}
"""


@cache
def font(size: int, bold: bool = False) -> QFont:
    made = QFont()
    made.setPixelSize(size)
    made.setBold(bold)
    return made


def write(
    painter: QPainter,
    area: QRectF,
    text: str,
    size: int,
    colour: QColor = INK,
    align: Qt.AlignmentFlag = LEFT,
    bold: bool = False,
) -> None:
    """One line of plain text, cut to fit."""
    painter.setFont(font(size, bold))
    painter.setPen(colour)
    line = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
    painter.drawText(area, int(align) | Qt.AlignmentFlag.AlignVCenter, line)


def fill(painter: QPainter, area: QRectF, colour: QColor = CARD, radius: float = 8) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(area, radius, radius)


def sign(painter: QPainter, centre: QPointF, size: float, level: str, colour: QColor) -> None:
    """A disc, triangle or square for a level, as in the reports; a tick for none."""

    def shape(*points: tuple[float, float]) -> QPolygonF:
        return QPolygonF([centre + QPointF(x, y) * size / 2 for x, y in points])

    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    if level == NOTICE:
        painter.drawEllipse(centre, 0.45 * size, 0.45 * size)
    elif level == WARNING:
        painter.drawPolygon(shape((0, -0.95), (1, 0.85), (-1, 0.85)))
    elif level == CRITICAL:
        painter.drawPolygon(shape((-0.85, -0.85), (0.85, -0.85), (0.85, 0.85), (-0.85, 0.85)))
    else:
        painter.setPen(QPen(colour, size / 7, cap=Qt.PenCapStyle.RoundCap))
        painter.drawPolyline(shape((-0.75, 0.05), (-0.25, 0.55), (0.75, -0.55)))
