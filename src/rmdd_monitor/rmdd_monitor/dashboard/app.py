"""Runs the dashboard as a program of its own."""

import os
import signal
import sys
from contextlib import closing
from pathlib import Path

from PyQt5.QtCore import QLibraryInfo, QtMsgType, qInstallMessageHandler
from PyQt5.QtWidgets import QApplication, QWidget

from rmdd_common.errors import InputError
from rmdd_monitor.dashboard.bag_controls import BagControls
from rmdd_monitor.dashboard.bag_source import BagSource
from rmdd_monitor.dashboard.widget import Dashboard


def start_qt() -> QApplication:
    """Keep the result for as long as there are widgets."""
    if not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise InputError(
            "no screen: DISPLAY is not set; run it on a desktop, or set QT_QPA_PLATFORM=linuxfb"
        )
    # An OpenCV wheel with windows points this at its own Qt, which PyQt5 cannot load.
    plugins = QLibraryInfo.location(QLibraryInfo.LibraryLocation.PluginsPath)
    os.environ["QT_QPA_PLATFORM_PLUGIN_PATH"] = plugins
    qInstallMessageHandler(_explain_failure)
    application = QApplication(["rmdd"])
    qInstallMessageHandler(None)
    return application


def _explain_failure(kind: QtMsgType, _: object, text: str | None) -> None:
    """Qt aborts the process as soon as this returns from a fatal message."""
    if kind == QtMsgType.QtFatalMsg:
        print(
            "rmdd: Qt cannot open the screen; check DISPLAY, and install the libraries that "
            "docs/monitor.md lists",
            file=sys.stderr,
            flush=True,
        )
        os._exit(2)


def show_until_closed(dashboard: QWidget, full_screen: bool) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QApplication.quit())
    failures: list[BaseException] = []

    def stop(_: object, error: BaseException, __: object) -> None:
        failures.append(error)
        QApplication.quit()

    sys.excepthook = stop  # PyQt would abort on an error in a slot
    if full_screen:
        dashboard.showFullScreen()
    else:
        dashboard.show()
    QApplication.exec()
    sys.excepthook = sys.__excepthook__
    if failures:
        raise failures[0]


def show_bag(path: Path, image_topic: str, full_screen: bool) -> None:
    with closing(BagSource(path, image_topic)) as source:
        _application = start_qt()
        show_until_closed(Dashboard(source, BagControls(source)), full_screen)
