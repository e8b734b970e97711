"""Choosing a driver, and marking an alert false."""

from contextlib import suppress
from typing import Protocol

from PyQt5.QtCore import QPoint, Qt, QTimer
from PyQt5.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QListWidget,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from rmdd_common.errors import InputError
from rmdd_monitor.names import MAX_NAME_LENGTH
from rmdd_monitor.store.database import open_database
from rmdd_monitor.store.drivers import all_drivers


class Store(Protocol):
    """The store node. No call waits: the answer turns up in `reply`."""

    driver: str

    def choose_driver(self, name: str) -> None: ...

    def mark_false(self) -> None: ...

    def reply(self) -> str: ...


class LiveControls(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.driver = QPushButton()
        self.driver.clicked.connect(self._ask_for_driver)
        self.false_alert = QPushButton("Last alert was false")
        self.false_alert.clicked.connect(lambda: store.mark_false())
        self.reply = QLabel()
        self.reply.setTextFormat(Qt.TextFormat.PlainText)
        self.reply.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self.driver, self.reply, self.false_alert):
            row.addWidget(widget, widget is self.reply)
        timer = QTimer(self)
        timer.timeout.connect(self._refresh)
        timer.start(250)
        self._refresh()

    def _refresh(self) -> None:
        name = self.fontMetrics().elidedText(self._store.driver, Qt.TextElideMode.ElideRight, 190)
        # On a button, a single & would vanish into a keyboard shortcut.
        self.driver.setText(f"Driver: {name.replace('&', '&&')}" if name else "Choose the driver")
        self.reply.setText(self._store.reply())

    def _ask_for_driver(self) -> None:
        dialog = DriverDialog(self)
        dialog.accepted.connect(lambda: self._store.choose_driver(dialog.name.text()))
        # Just above the button, where it leaves the alert in view.
        dialog.move(self.mapToGlobal(QPoint(0, -dialog.height() - 6)))
        dialog.open()


class DriverDialog(QDialog):
    """A known driver is one tap, since a cab may have no keyboard."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Who is driving?")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(520, 320)
        self.known = QListWidget()
        with suppress(InputError), open_database() as database:
            self.known.addItems(driver.name for driver in all_drivers(database))
        self.known.itemClicked.connect(lambda item: self._choose(item.text()))
        self.name = QLineEdit()
        self.name.setPlaceholderText("A new driver's name")
        self.name.setMaxLength(MAX_NAME_LENGTH)
        add, nobody, cancel = map(QPushButton, ("Add", "No name", "Cancel"))
        add.clicked.connect(self._add)
        nobody.clicked.connect(lambda: self._choose(""))
        cancel.clicked.connect(self.reject)
        row = QHBoxLayout()
        for widget in (self.name, add, nobody, cancel):
            row.addWidget(widget)
        column = QVBoxLayout(self)
        column.addWidget(self.known)
        column.addLayout(row)

    def _add(self) -> None:
        if self.name.text().strip():
            self.accept()

    def _choose(self, name: str) -> None:
        self.name.setText(name)
        self.accept()
