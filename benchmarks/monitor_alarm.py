"""Times the alarm from an Alert message to sound, and from the alert's end to silence.

The default microphone must hear the default loudspeaker, in a quiet room or through a loopback.
Sound is timed as it reaches this program, so the microphone's own delay counts against the alarm.

python benchmarks/monitor_alarm.py [--alerts 30]
"""

import argparse
import os
import subprocess
import sys
import time

import numpy as np
import rclpy
import sounddevice
from rmdd_msgs.msg import Alert

from rmdd_bringup.domains import claim_domain
from rmdd_cli.output import print_table
from rmdd_common import topics
from rmdd_common.loopback import keep_on_loopback
from rmdd_common.ros.node import qos_of

LOUD = 0.05
NODE = "import sys; from rmdd_monitor.alarm_node import main; sys.exit(main())"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--alerts", type=int, default=30)
    count = parser.parse_args().alerts
    keep_on_loopback()
    domain, _claim = claim_domain(1)
    os.environ["ROS_DOMAIN_ID"] = str(domain)
    loud_s: list[float] = []

    def hear(block: np.ndarray, *_: object) -> None:
        if np.abs(block).max() > LOUD:
            loud_s.append(time.monotonic())

    rclpy.init()
    publisher = rclpy.create_node("benchmark").create_publisher(
        Alert, topics.ALERT.name, qos_of(topics.ALERT)
    )

    def send(number: int, active: bool, wait_s: float) -> float:
        sent_s = time.monotonic()
        publisher.publish(Alert(id=str(number), cause="sleep", level="critical", active=active))
        time.sleep(wait_s)
        return sent_s

    alarm = subprocess.Popen([sys.executable, "-c", NODE])
    starts_ms, stops_ms = [], []
    try:
        with sounddevice.InputStream(channels=1, latency=0.01, callback=hear):
            while not publisher.get_subscription_count():
                time.sleep(0.1)
            time.sleep(3)
            for number in range(count):
                loud_s.clear()
                started_s = send(number, True, 0.5 + 0.013 * number % 0.16)
                ended_s = send(number, False, 0.5)
                if not loud_s:
                    sys.exit("the microphone heard nothing")
                starts_ms.append(1e3 * (loud_s[0] - started_s))
                stops_ms.append(1e3 * max(loud_s[-1] - ended_s, 0))
    finally:
        alarm.terminate()
        alarm.wait()
    figures = {"alert to sound": starts_ms, "end to silence": stops_ms}
    rows = [(name, *np.percentile(ms, (50, 90, 100)).tolist()) for name, ms in figures.items()]
    print_table((f"{count} alerts", "median ms", "90% ms", "most ms"), rows)


if __name__ == "__main__":
    main()
