import itertools
import subprocess
import sys
import time

import pytest
from rmdd_msgs.msg import FaceState

from live import listening, wait_for
from rmdd_common import topics
from rmdd_common.convert import table_of
from rmdd_common.readings import FaceReading
from rmdd_common.ros.messages import to_message
from rmdd_drunk.branch import UNCALIBRATED, UNPLUGGED
from rmdd_drunk.model import save_model
from rmdd_drunk.params import DrunkParams

pytestmark = pytest.mark.graph


def test_a_serial_board_raises_evidence_once_the_vehicle_is_calibrated(start, board, model):
    sensors = start("rmdd_io.sensors_node", "-p", f"sources:=['{board.path}']")
    start("rmdd_drunk.node")
    with listening(topics.ALCOHOL) as listener:
        heard, faces = listener.heard[topics.ALCOHOL], listener.publisher(topics.FACE)
        noise = itertools.cycle([-2, 0, 3, 1, -1, 2, 0])

        def hears(level, wanted):
            board.print(f"Sensor Value: {level + next(noise)}")
            face = FaceReading(time_s=time.monotonic(), pupil_ratio=0.375)
            faces.publish(to_message(FaceState, face))
            return heard and wanted(heard[-1])

        wait_for(lambda: hears(170, lambda reading: reading.reason == UNCALIBRATED))
        save_model(model, DrunkParams().model_path())
        wait_for(lambda: hears(170, lambda r: r.available and len(r.channels) == 2))
        assert table_of(heard[-1].channels)["pupil_ratio"] == 0.375 and heard[-1].score == 0
        wait_for(lambda: hears(600, lambda reading: reading.score == 1 and reading.events))

        code = "from rmdd_drunk.listener_node import listen; print(listen(0.1, int)[0].channels)"
        with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as calibration:
            wait_for(lambda: hears(600, lambda _: calibration.poll() is not None))
            assert b"'pupil_ratio': 0.375" in calibration.stdout.read()

        sensors.terminate()
        wait_for(lambda: heard[-1].reason == UNPLUGGED)
