"""Lays the panels out on 800 units of width, and repaints only those that changed."""

import numpy as np
from PyQt5.QtCore import QPointF, QRect, QRectF, Qt
from PyQt5.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QTransform
from PyQt5.QtWidgets import QWidget

from rmdd_common.inputs import Picture
from rmdd_monitor.annotate import annotate, close_up, fitted
from rmdd_monitor.dashboard import panels
from rmdd_monitor.dashboard.scene import Scene, View
from rmdd_monitor.dashboard.theme import CARD, CENTRE, PAPER, SOFT, fill, write

_WIDTH, _HEIGHT = 800, 432
_NO_PICTURE = np.full((3, 4, 3), CARD.getRgb()[2::-1], np.uint8)


class Canvas(QWidget):
    """A tap swaps the picture and the branches for the nodes' own reports, and back."""

    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(_WIDTH // 2, _HEIGHT // 2)
        self.scene, self.view = Scene(), View()
        self.shows_nodes = False
        self._dimmed = False

    def show_view(self, view: View) -> None:
        changed = view.picture is not self.view.picture or _stamp(view) != _stamp(self.view)
        self.view = view
        if changed and not self.shows_nodes:
            self.update(self._pixels(self._areas()["picture"]))

    def show_scene(self, scene: Scene) -> None:
        self.scene = scene
        self.update()

    def dim(self, dimmed: bool) -> None:
        self._dimmed = dimmed
        self.update()

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        self.shows_nodes = not self.shows_nodes
        self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        due = event.rect() if event else self.rect()
        areas = self._areas()
        paints = {"banner": panels.paint_banner, "risk": panels.paint_risk}
        paints["health"] = panels.paint_health
        if self.shows_nodes:
            paints["nodes"] = panels.paint_nodes
        else:
            paints |= {"picture": self._paint_picture, "branches": panels.paint_branches}
        with QPainter(self) as painter:
            painter.fillRect(due, PAPER)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(self._transform())
            for name, paint in paints.items():
                if due.intersects(self._pixels(areas[name])):
                    paint(painter, areas[name], self.scene)
            painter.resetTransform()
            if self._dimmed:
                painter.fillRect(due, QColor(0, 0, 0, 120))

    def _transform(self) -> QTransform:
        scale = min(self.width() / _WIDTH, self.height() / _HEIGHT)
        return QTransform.fromScale(scale, scale)

    def _pixels(self, area: QRectF) -> QRect:
        return self._transform().mapRect(area).toAlignedRect()

    def _areas(self) -> dict[str, QRectF]:
        scale = self._transform().m11()
        width, height = self.width() / scale - 12, self.height() / scale
        middle = QRectF(6, 88, width, height - 204)
        return {
            "banner": QRectF(6, 6, width, 76),
            "nodes": middle,
            "picture": middle.adjusted(0, 0, -406, 0),
            "branches": middle.adjusted(width - 400, 0, 0, 0),
            "risk": QRectF(6, height - 110, width, 86),
            "health": QRectF(6, height - 22, width, 22),
        }

    def _paint_picture(self, painter: QPainter, area: QRectF, scene: Scene) -> None:
        view, target = self.view, self._pixels(area)
        ratio = self.devicePixelRatioF()
        picture = _drawn(view, int(target.width() * ratio), int(target.height() * ratio))
        height, width = picture.shape[:2]
        image = QImage(picture.data, width, height, 3 * width, QImage.Format.Format_BGR888)
        image.setDevicePixelRatio(ratio)
        fill(painter, area)
        corner = QRectF(target).center() - QPointF(width, height) / ratio / 2
        painter.resetTransform()
        painter.drawImage(corner.toPoint(), image)
        painter.setTransform(self._transform())
        if view.picture is None:
            text = "No picture is arriving" if scene.live else "No picture was recorded here"
            write(painter, area.adjusted(0, area.height() - 30, 0, 0), text, 14, SOFT, CENTRE)


def _stamp(view: View) -> float | None:
    return view.face.time_s if view.face else None


def _drawn(view: View, width: int, height: int) -> Picture:
    """The annotated picture and, in the room that an upright one leaves, the head close up."""
    picture = fitted(_NO_PICTURE if view.picture is None else view.picture, width, height)
    annotate(picture, view.face, view.behavior)
    spare = width - picture.shape[1]
    if view.picture is None or spare < 0.7 * height:
        return picture
    head = close_up(view.picture, view.face, min(spare, height), height) if view.face else None
    blank = np.full((height, min(spare, height), 3), _NO_PICTURE[0, 0])
    return np.hstack([picture, blank if head is None else head])
