import itertools
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import settings

from rmdd_bringup.domains import claim_domain
from rmdd_common.loopback import NETWORK_VARIABLE, loopback_environment

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

ROOT = Path(__file__).parents[1]
_domains = itertools.cycle(range(30, 100))


@pytest.fixture(scope="session")
def shared():
    """The folder of outside data, with `data/` and `models/` in it."""
    folder = Path(os.environ.get("RMDD_DATA", ROOT.parent / "shared")).resolve()
    if not (folder / "data").is_dir():
        refuse = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        refuse(f"needs the outside data in {folder}; set RMDD_DATA")
    return folder


@pytest.fixture(autouse=True)
def rmdd_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("RMDD_HOME", str(home))
    return home


@pytest.fixture
def ros(monkeypatch):
    """Keeps this test's nodes, and its children's, on loopback in a domain of their own."""
    domain, claim = claim_domain(next(_domains), "test")
    for name, value in loopback_environment(pictures=True).items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv(NETWORK_VARIABLE, raising=False)
    monkeypatch.setenv("ROS_DOMAIN_ID", str(domain))
    with claim:
        yield domain


@pytest.fixture
def start(ros):
    """Starts one node by itself, as `ros2 run` does."""
    with ExitStack() as stack:

        def start(module, *arguments):
            code = f"import sys, {module} as node; sys.exit(node.main())"
            process = subprocess.Popen([sys.executable, "-c", code, "--ros-args", *arguments])
            stack.enter_context(process)
            stack.callback(process.terminate)
            return process

        yield start


@pytest.fixture
def rmdd():
    """Runs the real command in a process of its own: `rmdd("analyze", clip, "--json")`."""

    def run(*words, timeout=300):
        command = [sys.executable, "-m", "rmdd_cli", *map(str, words)]
        return subprocess.run(command, capture_output=True, text=True, timeout=timeout)

    return run
