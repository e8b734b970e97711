"""What the launch files start. `launch` itself is not on PyPI, so nodes are started as it would."""

import json
import subprocess
import sys
from contextlib import contextmanager

import pytest
from rcl_interfaces.srv import GetParameters

from live import listening, wait_for
from rmdd_bringup.catalogue import NODES
from rmdd_bringup.graph import Inputs, describe
from rmdd_bringup.launch_plan import REPLAY, VEHICLE, plan
from rmdd_cli.commands.demo import CLIP
from rmdd_common import topics
from rmdd_common.errors import InputError
from rmdd_common.health import subject_of
from rmdd_common.settings import load_settings


def planned(arguments, folder, **given):
    defaults = {name: argument.default for name, argument in arguments.items()}
    return {process.name: process for process in plan(defaults | given, folder)}


def values_of(process):
    return json.loads(process.parameter_file.read_bytes())["/**"]["ros__parameters"]


@contextmanager
def started(process, *ros_words):
    module = NODES[process.name].node.partition(":")[0]
    program = f"from {module} import main; raise SystemExit(main())"
    words = ["--ros-args", "--params-file", process.parameter_file, *ros_words]
    with subprocess.Popen([sys.executable, "-c", program, *words]) as node:
        try:
            yield
        finally:
            node.terminate()
    assert node.returncode == 0


def test_the_vehicle_starts_the_nodes_of_rmdd_run(tmp_path):
    assert list(planned(VEHICLE, tmp_path)) == list(describe(Inputs(), load_settings()))


def test_arguments_reach_their_nodes(tmp_path):
    nodes = planned(
        VEHICLE,
        tmp_path,
        camera="topic:/cab/image_raw",
        sensors="/dev/ttyUSB0, /dev/ttyACM0",
        profile="paper",
        voice="false",
        record=str(tmp_path / "bag"),
        record_media="alerts",
        use_sim_time="True",
    )
    assert not {"camera", "voice"} & set(nodes)
    assert values_of(nodes["face"])["image_topic"] == "/cab/image_raw"
    assert values_of(nodes["sensors"])["sources"] == ["/dev/ttyUSB0", "/dev/ttyACM0"]
    assert values_of(nodes["fusion"])["window_s"] == 1
    assert values_of(nodes["recorder"])["media"] == "alerts"
    assert all(values_of(process)["use_sim_time"] for process in nodes.values())


def test_a_replay_is_not_kept_as_a_trip_unless_asked(tmp_path):
    assert "store" not in planned(REPLAY, tmp_path, input=str(CLIP))
    assert "store" in planned(REPLAY, tmp_path, input=str(CLIP), store="true")


@pytest.mark.parametrize(
    "given", [{"input": "gone.mp4"}, {"input": ""}, {"profile": "fast"}, {"record_media": "some"}]
)
def test_bad_input_is_refused_before_anything_starts(tmp_path, given):
    with pytest.raises(InputError):
        planned(REPLAY, tmp_path, **{"input": str(CLIP)} | given)


@pytest.mark.graph
@pytest.mark.parametrize("driver", ["Nan", 'Zoë "007"'])
def test_ros_reads_a_name_as_text(ros, tmp_path, driver):
    store = planned(VEHICLE, tmp_path, driver=driver)["store"]
    with listening() as listener, started(store, "-r", "__ns:=/van"):
        client = listener.node.create_client(GetParameters, "/van/store/get_parameters")
        wait_for(client.service_is_ready)
        reply = wait_for(lambda: client.call(GetParameters.Request(names=["driver"]), 2))
    assert reply.values[0].string_value == driver


@pytest.mark.graph
def test_a_node_reports_on_itself_and_the_computer_while_simulated_time_stands(ros, tmp_path):
    fusion = planned(VEHICLE, tmp_path, use_sim_time="true")["fusion"]
    with listening(topics.DIAGNOSTICS) as listener, started(fusion, "-r", "__ns:=/van"):
        heard = listener.heard[topics.DIAGNOSTICS]
        wait_for(lambda: len(heard) > 2)
    own, computer = heard[-1].status
    assert (own.name, subject_of(computer.name)) == ("fusion: /van/fusion", "computer")
    assert "rate_hz" in {entry.key for entry in own.values}
