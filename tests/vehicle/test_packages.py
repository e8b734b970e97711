"""The packages' manifests agree with their code. CI builds them with colcon as well."""

import ast
import re
from configparser import ConfigParser
from pathlib import Path
from xml.etree import ElementTree

import pytest

from rmdd_bringup.catalogue import NODES, check_settings
from rmdd_common import __version__
from rmdd_common.settings import load_settings

ROOT = Path(__file__).parents[2]
PACKAGES = sorted(path.parent for path in ROOT.glob("src/*/setup.py"))
ROS_NAME = re.compile(r"rmdd_\w+|\w+_(msgs|interfaces|updater|bridge)|rclpy|launch(_ros)?")

each_package = pytest.mark.parametrize("package", PACKAGES, ids=lambda path: path.name)


def setup_of(package):
    setup = ConfigParser()
    setup.read(package / "setup.cfg")
    return setup


def imported_by(package):
    for path in (package / package.name).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module.partition(".")[0]


@each_package
def test_every_ros_package_that_is_imported_is_declared(package):
    declared = {e.text for e in ElementTree.parse(package / "package.xml").iter("exec_depend")}
    assert set(filter(ROS_NAME.fullmatch, imported_by(package))) - {package.name} <= declared


@each_package
def test_there_is_one_version(package):
    assert ElementTree.parse(package / "package.xml").findtext("version") == __version__
    assert setup_of(package)["metadata"]["version"] == __version__


@pytest.mark.parametrize("name", NODES)
def test_each_node_is_an_executable_of_its_package(name):
    kind = NODES[name]
    scripts = setup_of(ROOT / "src" / kind.package)["options.entry_points"]["console_scripts"]
    assert f"{name} = {kind.node.partition(':')[0]}:main" in scripts.splitlines()


def test_the_wheel_takes_every_mediapipe_model_that_the_product_names():
    sources = (p for p in ROOT.glob("src/*/*/**/*.py") if "training" not in p.parts)
    named = {m for p in sources for m in re.findall(r'"(\w+/\w+\.tflite)"', p.read_text())}
    taken = (ROOT / "src/rmdd_msgs/cmake/mediapipe_models.cmake").read_text()
    assert named
    assert named == set(re.findall(r"\w+/\w+\.tflite", taken))


def test_the_vehicle_s_configuration_holds_with_every_example_switched_on(tmp_path):
    text = (ROOT / "docker/vehicle.yaml").read_text()
    (tmp_path / "all.yaml").write_text(re.sub(r"^# (\w+: \{)", r"\1", text, flags=re.MULTILINE))
    settings = load_settings(config=tmp_path / "all.yaml")
    check_settings(settings)
    assert {"camera", "alarm", "microphone", "sensors", "store"} <= set(settings.sections)
