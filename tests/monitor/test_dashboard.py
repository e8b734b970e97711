from contextlib import closing
from dataclasses import replace
from math import nan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PyQt5.QtCore import Qt
from PyQt5.QtGui import QImage
from PyQt5.QtTest import QTest

from monitor.drives import AWKWARD_NAMES, alert, drive, store_trip
from rmdd_cli.commands.demo import CLIP
from rmdd_common.readings import BehaviorReading, Detection, FaceReading
from rmdd_monitor.annotate import annotate, close_up
from rmdd_monitor.dashboard.bag_controls import BagControls
from rmdd_monitor.dashboard.bag_source import BagSource
from rmdd_monitor.dashboard.canvas import Canvas
from rmdd_monitor.dashboard.live_controls import DriverDialog, LiveControls
from rmdd_monitor.dashboard.scene import SILENT, Sample, Scene, View
from rmdd_monitor.dashboard.texts import headline_of
from rmdd_monitor.dashboard.widget import Dashboard

WINDOW = next(drive(0))


def grey(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format_Grayscale8)
    pixels = np.frombuffer(image.constBits().asstring(image.sizeInBytes()), np.uint8)
    return pixels.reshape(image.height(), -1).astype(int)


def painted(scene, view=None):
    canvas = Canvas()
    canvas.resize(800, 432)
    canvas.show_scene(scene)
    canvas.show_view(view or View())
    return canvas


@pytest.fixture
def replay(qt, demo_bag):
    with closing(BagSource(demo_bag)) as source:
        while source.read_on(1):
            pass
        dashboard = Dashboard(source, BagControls(source))
        dashboard.controls.play.click()
        yield dashboard
        dashboard.timer.stop()


def test_the_slider_shows_any_moment_of_a_bag_in_any_order(replay):
    def at(time_s):
        replay.controls.slider.setValue(round(1000 * time_s))
        replay.refresh()
        return headline_of(replay.canvas.scene).title, replay.canvas.view

    (late, asleep), (early, awake) = at(8.5), at(3)
    assert (early, late) == ("Monitoring", "Asleep")
    assert asleep.face.eye_aspect_ratio < awake.face.eye_aspect_ratio
    assert not np.array_equal(asleep.picture, awake.picture)
    assert grey(replay).shape == (480, 800)


def test_next_alert_goes_to_just_before_each(replay):
    times_ms = []
    for _ in range(3):
        replay.controls.next_alert.click()
        times_ms.append(replay.controls.slider.value())
    assert 2000 < times_ms[0] == times_ms[2] < times_ms[1] < 5500


def test_the_banner_is_told_apart_in_grey_and_a_quiet_screen_is_dark(qt):
    causes = ((), ("smoking",), ("phone",), ("sleep",))
    scenes = [Scene(window=replace(WINDOW, alerts=tuple(map(alert, c)))) for c in causes]
    screens = [grey(painted(scene)) for scene in scenes]
    lightness = sorted(np.median(screen[10:78, 10:790]) for screen in screens)
    assert min(np.diff(lightness)) >= 20
    assert screens[0].mean() < 40


def test_silence_is_never_shown_as_safe():
    assert headline_of(Scene()).title == "Waiting for the monitor"
    assert headline_of(Scene(history=[Sample.of(0, WINDOW)])).title == "Monitoring stopped"
    assert headline_of(Scene(window=replace(WINDOW, available=False))).title == "Not monitoring"


def test_the_gravest_alert_leads():
    alerts = (alert("sleep", 1), alert("alcohol", 2))
    headline = headline_of(Scene(window=replace(WINDOW, alerts=alerts)))
    assert (headline.title, headline.remark) == ("Asleep", "Critical: Wake up · also alcohol")


def test_a_tap_shows_what_the_nodes_say(qt):
    canvas = painted(Scene(window=WINDOW, nodes={"face: /face": SILENT}))
    before = grey(canvas)
    QTest.mouseClick(canvas, Qt.LeftButton)
    assert (grey(canvas) != before)[90:310].any()
    QTest.mouseClick(canvas, Qt.LeftButton)
    assert (grey(canvas) == before).all()


def test_marks_fall_where_the_branches_saw_things():
    face = FaceReading(time_s=0, head_box=(0.1, 0.2, 0.3, 0.6), pitch_deg=0, yaw_deg=80)
    phone = BehaviorReading(time_s=0, objects=(Detection("phone", 0.9, (0.7, 0.1, 0.9, 0.3)),))
    picture = np.zeros((200, 400, 3), np.uint8)
    annotate(picture, replace(face, outline=(0.2, 0.5)), phone)
    head, lips, gaze, box = picture[110, 40], picture[100, 80], picture[68, 160], picture[40, 280]
    assert min(mark.max() for mark in (head, lips, gaze, box)) > 100
    assert not picture[130:].any()


numbers = st.one_of(st.floats(0, 1), st.floats(width=32))


@given(numbers, st.lists(numbers, min_size=4, max_size=4), st.lists(numbers, max_size=7))
def test_no_value_in_a_message_stops_the_drawing(qt, value, box, outline):
    face = FaceReading(
        time_s=0, score=value, head_box=box, outline=outline, yaw_deg=value, pitch_deg=0
    )
    window = replace(WINDOW, risk=value, readings=(face,))
    history = [Sample.of(-1, window), Sample.of(0, window), Sample(1, nan, "", "")]
    picture = np.zeros((64, 32, 3), np.uint8)
    close_up(picture, face, 50, 50)
    scene = Scene(window=window, readings={"face": face}, history=history)
    assert grey(painted(scene, View(picture, face))).max() > 200


class FakeStore:
    driver = ""

    def choose_driver(self, name):
        self.driver = name

    def reply(self):
        return ""


def test_a_known_driver_is_one_tap_and_a_new_one_is_typed(qt):
    store_trip(AWKWARD_NAMES[1])
    store = FakeStore()
    controls = LiveControls(store)
    controls.driver.click()
    known = controls.findChild(DriverDialog).known
    QTest.mouseClick(
        known.viewport(), Qt.LeftButton, pos=known.visualItemRect(known.item(0)).center()
    )
    assert store.driver == AWKWARD_NAMES[1]
    controls.driver.click()
    QTest.keyClicks(controls.findChildren(DriverDialog)[-1].name, "Ben\r")
    assert store.driver == "Ben"


def test_bad_input_gets_one_line(command, demo_bag, monkeypatch):
    assert "not a bag" in command("monitor", CLIP, status=2)
    assert "ROS name" in command("monitor", "--namespace", "van 1", status=2)
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    assert "no screen" in command("monitor", demo_bag, status=2)


def test_this_pyqt_keeps_its_arguments(qt):
    """5.15.12 and 5.15.13 do not, and so crash at random when a window opens on X11."""
    assert qt.arguments() == ["rmdd"]
