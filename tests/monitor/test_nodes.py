"""The nodes in processes of their own, with this test in the place of the rest of the graph."""

import array
import json
import signal
import subprocess
import sys
import time
import xml.etree.ElementTree as ElementTree
from contextlib import ExitStack, closing
from dataclasses import replace
from pkgutil import resolve_name
from types import ModuleType

import numpy as np
import pytest
import rclpy
import yaml
from PyQt5.QtCore import QObject
from rclpy.signals import SignalHandlerOptions
from rmdd_msgs.msg import Alert, Baseline, FaceState, FusionState, Risk
from rmdd_msgs.srv import MarkFalse, SetDriver
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from live import Run, listening, wait_for
from monitor.drives import NO_SOUND_CARD, alert, drive, files_holding, store_trip, stored_trips
from rmdd_cli.commands.demo import CLIP
from rmdd_common import topics
from rmdd_common.convert import table_of
from rmdd_common.readings import FaceReading
from rmdd_common.ros.messages import named_values, to_message
from rmdd_monitor import endpoints
from rmdd_monitor.dashboard.texts import headline_of
from rmdd_monitor.params import StoreParams
from rmdd_monitor.store.database import database_path
from rmdd_monitor.trip_log import TripLog

pytestmark = pytest.mark.graph

FACE = FaceReading(time_s=0, head_box=(0.25, 0.25, 0.75, 0.75), pitch_deg=0, yaw_deg=30)
PICTURE = Image(height=48, width=64, step=64, encoding="mono8", data=array.array("B", [90] * 3072))


@pytest.fixture
def start(start, monkeypatch, tmp_path):
    (tmp_path / "asound.conf").write_text(NO_SOUND_CARD)
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "asound.conf"))

    def start_node(name, **parameters):
        given = [word for key, v in parameters.items() for word in ("-p", f"{key}:={v}")]
        return start(f"rmdd_monitor.{name}_node", *given)

    return start_node


def call(graph, kind, service, **fields):
    client = graph.node.create_client(kind, service)
    wait_for(client.service_is_ready)
    future = client.call_async(kind.Request(**fields))
    wait_for(future.done)
    return future.result()


def test_the_alarm_follows_alerts_and_notices_fusions_death_without_a_loudspeaker(start):
    start("alarm", fusion_timeout_s=1.5, start_timeout_s=300.0)
    with listening(topics.ALARM, topics.DIAGNOSTICS) as graph:
        alerts, states = graph.publisher(topics.ALERT), graph.publisher(topics.STATE)

        def sounds(level, *standing):
            states.publish(FusionState(alerts=[to_message(Alert, a) for a in standing]))
            return graph.heard[topics.ALARM] and graph.heard[topics.ALARM][-1].level == level

        sleep = alert("sleep")
        wait_for(lambda: sounds("critical", sleep) and alerts.get_subscription_count())
        alerts.publish(to_message(Alert, replace(sleep, active=False)))
        wait_for(lambda: sounds("", sleep))
        wait_for(lambda: graph.heard[topics.ALARM][-1].level == "notice")
        wait_for(lambda: "fusion is silent" in graph.diagnosis("alarm"))
        assert "alerts are silent" in graph.diagnosis("alarm")
        assert not any(state.sounding for state in graph.heard[topics.ALARM])


def test_the_store_serves_drivers_and_carries_on_after_a_kill(start):
    store_trip("Ana")
    store = start("store", driver="Ana")
    with listening(topics.STORED_BASELINE, topics.DIAGNOSTICS) as graph:
        baselines = graph.heard[topics.STORED_BASELINE]
        risks, learned = graph.publisher(topics.RISK), graph.publisher(topics.LEARNED_BASELINE)
        assert table_of(wait_for(lambda: baselines)[0].values) == {"eye_aspect_ratio": 0.3}
        windows = [
            to_message(Risk, window, Header(stamp=graph.node.get_clock().now().to_msg()))
            for window in drive(12, [("phone", 2, 4), ("sleep", 8, 9)], start_s=time.monotonic())
        ]
        for window in windows[:25]:
            risks.publish(window)
        wait_for(lambda: round(stored_trips()[-1].duration_s) == 6)
        assert not call(graph, SetDriver, endpoints.SET_DRIVER, name="\x07").success
        assert call(graph, SetDriver, endpoints.SET_DRIVER, name="Ben").success
        assert call(graph, MarkFalse, endpoints.MARK_FALSE).success

        def has_learned():
            for name, ratio in (("Ana", 0.1), ("Ben", 0.2)):
                learned.publish(Baseline(driver=name, values=named_values({"ratio": ratio})))
            with closing(TripLog(StoreParams("Ben"))) as log:
                return log.stored_baseline() == {"ratio": 0.2}

        wait_for(has_learned)
        store.kill()
        for window in windows[25:]:
            risks.publish(window)
        start("store", driver="Ana")
        wait_for(lambda: round(stored_trips()[-1].duration_s) == 12 and len(baselines) == 3)
        assert [baseline.driver for baseline in baselines] == ["Ana", "Ben", "Ben"]
        assert not any("Ben" in str(message) for message in graph.heard[topics.DIAGNOSTICS])
    _, trip = stored_trips()
    assert (trip.driver, [a.is_false for a in trip.alerts]) == ("Ben", [True, False])


def test_a_store_that_cannot_write_says_so_and_catches_up(start):
    database_path().mkdir()
    start("store")
    with listening(topics.DIAGNOSTICS) as graph:
        risks = graph.publisher(topics.RISK)
        for window in drive(5):
            risks.publish(to_message(Risk, window))
        wait_for(lambda: "not being saved" in graph.diagnosis("store"))
        database_path().rmdir()
        wait_for(lambda: [trip.duration_s for trip in stored_trips()] == [5])


def feed(graph):
    """A function that sends a picture, a face and a window with an alert."""
    window = to_message(Risk, next(drive(0, [("sleep", 0, 1)])))
    sent = {topics.IMAGE: PICTURE, topics.FACE: to_message(FaceState, FACE), topics.RISK: window}
    publishers = [(graph.publisher(topic), message) for topic, message in sent.items()]
    return lambda: [publisher.publish(message) for publisher, message in publishers]


def test_the_overlay_takes_pictures_only_while_it_is_watched(start):
    start("overlay")
    with listening(topics.DIAGNOSTICS) as graph:
        send = feed(graph)
        wait_for(lambda: len(graph.heard[topics.DIAGNOSTICS]) >= 3)
        assert graph.node.count_subscribers(topics.IMAGE.name) == 0
        with listening(endpoints.ANNOTATED_IMAGE, endpoints.MARKERS) as viewer:

            def head_is_boxed():
                send()
                for image in viewer.heard[endpoints.ANNOTATED_IMAGE][-1:]:
                    picture = np.reshape(image.data, (image.height, image.width, 3))
                    return picture[300, 160].max() > 200 and picture[400, 50].max() == 90
                return False

            def markers():
                send()
                return {m.ns: m for a in viewer.heard[endpoints.MARKERS][-1:] for m in a.markers}

            wait_for(head_is_boxed)
            shown = wait_for(lambda: {"gaze", "risk/bar"} <= (now := markers()).keys() and now)
            assert shown["state"].text == "CRITICAL: Asleep"
            assert shown["gaze"].points[1].y < 0  # the picture's right
        wait_for(lambda: graph.node.count_subscribers(topics.IMAGE.name) == 0)


def test_the_rqt_plugin_shows_the_live_graph(qt, start, monkeypatch, request):
    """rqt is not among the wheels, so its base class is stood in for."""
    base = ModuleType("rqt_gui_py.plugin")
    base.Plugin = type("Plugin", (QObject,), {})
    monkeypatch.setitem(sys.modules, base.__name__, base)
    declared = ElementTree.parse(request.config.rootpath / "src/rmdd_monitor/plugin.xml")
    context, widgets = base.Plugin(), []
    context.add_widget = widgets.append
    start("store")
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    with ExitStack() as stack:
        stack.callback(rclpy.shutdown)
        plugin = resolve_name(declared.find("class").get("type"))(context)
        stack.callback(plugin.shutdown_plugin)
        send, [dashboard] = feed(stack.enter_context(listening())), widgets
        dashboard.show()

        def shows(condition):
            qt.processEvents()
            return condition(dashboard.canvas.scene, dashboard.canvas.view)

        wait_for(lambda: send() and shows(lambda s, view: view.face and view.picture is not None))
        wait_for(
            lambda: send() and shows(lambda s, _: headline_of(s).title == "Asleep" and s.nodes)
        )
        assert list(dashboard.canvas.scene.nodes) == ["store: /store"]
        reply = dashboard.controls.reply

        def marked():
            dashboard.controls.false_alert.click()
            return shows(lambda *_: reply.text() == "Sleep alert marked false") or time.sleep(0.3)

        wait_for(marked)
        wait_for(lambda: shows(lambda s, _: headline_of(s).title == "Monitoring stopped"))


def test_the_rviz_and_rqt_files_name_what_is_published(request):
    from rmdd_monitor.ros.markers import FRAME

    config = request.config.rootpath / "config"
    rviz = yaml.safe_load((config / "rmdd.rviz").read_text())["Visualization Manager"]
    names = {f"/{topic.name}" for topic in (endpoints.MARKERS, endpoints.ANNOTATED_IMAGE)}
    assert {display["Topic"]["Value"] for display in rviz["Displays"]} == names
    assert rviz["Global Options"]["Fixed Frame"] == FRAME
    perspective = str(json.loads((config / "rmdd.perspective").read_text()))
    assert "rmdd_monitor/Dashboard" in perspective
    assert endpoints.ANNOTATED_IMAGE.name in perspective


def test_a_frozen_dashboard_disturbs_no_trip_and_the_name_can_be_forgotten(ros, command, rmdd_home):
    without = [word for node in ("vision", "voice", "alarm") for word in ("--without", node)]
    with ExitStack() as stack:
        graph = stack.enter_context(listening(topics.FACE))
        monitor = stack.enter_context(
            subprocess.Popen([sys.executable, "-m", "rmdd_cli", "monitor"])
        )
        stack.callback(monitor.kill)
        wait_for(lambda: graph.node.count_subscribers(topics.IMAGE.name))
        run = stack.enter_context(Run("run", "--input", CLIP, "--driver", "Quillfeather", *without))
        wait_for(lambda: len(graph.heard[topics.FACE]) > 10)
        monitor.send_signal(signal.SIGSTOP)
        result = run.result()
        monitor.send_signal(signal.SIGCONT)
        monitor.send_signal(signal.SIGINT)
        assert monitor.wait(60) == 0
    assert [alert["cause"] for alert in result["alerts"]] == ["microsleep", "sleep"]
    assert result["availability"]["face"] > 0.9
    assert [alert.cause for alert in stored_trips()[0].alerts] == ["microsleep", "sleep"]
    command("drivers", "forget", "Quillfeather", "--yes")
    assert list(rmdd_home.rglob("*.mcap"))
    assert files_holding(rmdd_home, "Quillfeather") == []
