"""Running the real graph from a test, and listening to it."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from tempfile import TemporaryFile

import psutil
import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions

from rmdd_common import topics
from rmdd_common.ros.node import message_type, qos_of

FACE_ONLY = [w for node in ("vision", "voice", "overlay", "store") for w in ("--without", node)]


def wait_for(condition, timeout_s=60):
    deadline_s = time.monotonic() + timeout_s
    while not (found := condition()):
        assert time.monotonic() < deadline_s, "timed out"
        time.sleep(0.02)
    return found


class Run:
    """`rmdd ... --json` in a process group of its own, which is gone when the block ends."""

    def __init__(self, *words, prefix=()):
        self._errors = TemporaryFile("w+")  # noqa: SIM115
        self.process = subprocess.Popen(
            [*prefix, sys.executable, "-m", "rmdd_cli", *map(str, words), "--json"],
            stdout=subprocess.PIPE,
            stderr=self._errors,
            text=True,
            start_new_session=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.signal_all(signal.SIGKILL)
        self.process.communicate()
        self._errors.seek(0)
        print(self._errors.read())
        self._errors.close()

    def nodes(self):
        """The running nodes' processes, by name."""
        found = {}
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.Error):
                found[child.name().removeprefix("rmdd_")] = child
        return found

    def signal_all(self, number):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)

    def result(self):
        output, _ = self.process.communicate(timeout=120)
        assert self.process.returncode == 0
        return json.loads(output)

    def interrupt(self):
        """Ctrl-C, which a terminal sends to the whole group."""
        self.signal_all(signal.SIGINT)
        return self.result()


class Listener:
    """Another ROS program in the graph's domain."""

    def __init__(self, node):
        self.node = node
        self.heard = defaultdict(list)

    def listen(self, *wanted):
        for topic in wanted:
            keep = self.heard[topic].append
            self.node.create_subscription(message_type(topic), topic.name, keep, qos_of(topic))
        return self

    def publisher(self, topic):
        return self.node.create_publisher(message_type(topic), topic.name, qos_of(topic))

    def causes(self):
        return [alert.cause for alert in self.heard[topics.ALERT] if alert.active]

    def diagnosis(self, node):
        """What the node last said of itself."""
        said = [
            s for m in self.heard[topics.DIAGNOSTICS] for s in m.status if s.name.endswith(node)
        ]
        return said[-1].message if said else ""


@contextmanager
def listening(*wanted):
    context = rclpy.Context()
    rclpy.init(args=[], context=context, signal_handler_options=SignalHandlerOptions.NO)
    node = rclpy.create_node("listener", context=context)
    executor = SingleThreadedExecutor(context=context)
    executor.add_node(node)
    stop = threading.Event()

    def spin():
        while not stop.is_set():
            executor.spin_once(0.05)

    listener = Listener(node).listen(*wanted)
    thread = threading.Thread(target=spin)
    thread.start()
    try:
        yield listener
    finally:
        stop.set()
        thread.join()
        node.destroy_node()
        context.shutdown()
