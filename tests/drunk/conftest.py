import os
import tty

import pytest

from rmdd_common.tables import write_rows
from rmdd_drunk.calibration import calibrate
from rmdd_drunk.model import save_model
from rmdd_drunk.params import DrunkParams
from rmdd_drunk.simulation import simulate_cabin


@pytest.fixture(scope="session")
def model():
    """Simulated cabin 0, whose sober air reads about 170."""
    return calibrate(simulate_cabin("sober", 300), DrunkParams())


@pytest.fixture
def calibrated(model):
    save_model(model, DrunkParams().model_path())


@pytest.fixture
def saved(tmp_path):
    """Writes a SensorTable, or text, to a file."""

    def save(table, name="log.csv"):
        path = tmp_path / name
        with path.open("w", newline="", encoding="utf-8") as file:
            if isinstance(table, str):
                file.write(table)
            else:
                rows = zip(table.times_s.tolist(), table.values.tolist(), table.labels, strict=True)
                header = ["time_s", *table.channels, "label"]
                write_rows(file, header, ([t, *values, label] for t, values, label in rows))
        return path

    return save


class Board:
    """A microcontroller at the far end of a pseudo-terminal."""

    def __init__(self, path):
        self.path = path
        self.plug_in()

    def plug_in(self):
        self._master, self._slave = os.openpty()
        tty.setraw(self._slave)
        self.path.symlink_to(os.ttyname(self._slave))

    def unplug(self):
        self.path.unlink()
        os.close(self._master)
        os.close(self._slave)

    def print(self, line):
        os.write(self._master, f"{line}\r\n".encode())


@pytest.fixture
def board(tmp_path):
    board = Board(tmp_path / "ttyUSB0")
    yield board
    board.unplug()
