import json
import os
import subprocess
import sys

import pytest

from rmdd_cli.commands.demo import CLIP
from rmdd_cli.main import main


@pytest.fixture
def command(capsys):
    """Runs `rmdd` in this process, and gives what it printed: parsed, with `--json`."""

    def run(*words, status=0):
        assert main([str(word) for word in words]) == status
        out, error = capsys.readouterr()
        if status == 2:
            assert error.count("\n") == 1
            return error
        return json.loads(out) if "--json" in words else out

    return run


@pytest.fixture(scope="session")
def demo_bag(tmp_path_factory):
    """The demo clip, analysed, with its pictures."""
    folder = tmp_path_factory.mktemp("demo")
    words = ["analyze", CLIP, "--record", folder / "bag", "--record-media", "all"]
    subprocess.run(
        [sys.executable, "-m", "rmdd_cli", *words, "--without", "vision", "--without", "voice"],
        env=os.environ | {"RMDD_HOME": str(folder)},
        check=True,
    )
    return folder / "bag"


@pytest.fixture(scope="session")
def qt():
    from rmdd_monitor.dashboard.app import start_qt

    return start_qt()
