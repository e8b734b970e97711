import ctypes
import struct
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from live import wait_for
from rmdd_common.errors import InputError
from rmdd_io.sensor_channels import CHANNELS
from rmdd_io.sensor_hub import SensorHub, probe
from rmdd_io.sensor_lines import LineParser
from rmdd_io.sensor_thermal import Mlx90621, Mlx90640, face_temperatures

BOTH = {"alcohol": 142, "cabin_temp_c": 21.5}


@pytest.mark.parametrize(
    ("lines", "values"),
    [
        (["142"], {"alcohol": 142}),
        (["Sensor Value: 142"], {"alcohol": 142}),
        (["alcohol=142 cabin_temp_c=21.5"], BOTH),
        (["MQ3: 142 Temp: 21.5 C Humidity: 40%"], BOTH),
        (['{"alcohol": 142, "temperature": 21.5}'], BOTH),
        (["millis,mq3,temp", "5000,142,21.5"], BOTH),
        (["MQ3 warming up, 20 s"], {}),
        (["Sensor Value: 14\ufffd2"], {}),
        (["Sensor Value: 142", "Alcohol: 0.04 mg/L"], {}),
    ],
)
def test_a_boards_lines_become_channels(lines, values):
    parser = LineParser()
    assert [parser.parse(line) for line in lines][-1] == values


@given(st.lists(st.text("alcohol mq3:=,;.-e0129\ufffd\0", max_size=30), max_size=5))
def test_line_noise_never_gives_a_strange_value(lines):
    parser = LineParser()
    for values in map(parser.parse, lines):
        assert set(values) <= set(CHANNELS) and np.isfinite(list(values.values())).all()


@pytest.fixture
def adc(tmp_path):
    """An ADS1115 as sysfs shows it."""
    folder = tmp_path / "iio:device0"
    folder.mkdir()
    for name, value in {"0_raw": 400, "0_scale": 2, "1_raw": 100, "_scale": 0.125}.items():
        (folder / f"in_voltage{name}").write_text(f"{value}\n")
    return folder


def test_iio_values_are_volts_and_degrees(adc, tmp_path):
    assert probe([str(adc)]) == ({"alcohol": 0.8}, [])
    assert probe([str(adc / "in_voltage1_raw")]) == ({"alcohol": 0.0125}, [])
    for name, value in {"raw": 150, "offset": 22, "scale": 125}.items():
        (adc / f"in_temp_{name}").write_text(f"{value}\n")
    assert probe([str(adc)])[0]["cabin_temp_c"] == 21.5


def test_sources_merge_and_a_lost_one_is_named_and_reopened(board, tmp_path):
    thermometer = tmp_path / "in_temp_input"
    thermometer.write_text("21500\n")
    with closing(SensorHub([f"{board.path}@115200", f"cabin_temp_c={thermometer}"])) as hub:

        def hears(value):
            board.print(f"Sensor Value: {value}")
            row = hub.take()
            return row and row.channels == BOTH | {"alcohol": value}

        wait_for(lambda: hears(142))
        board.unplug()
        assert "cannot be read" in wait_for(lambda: hub.troubles()[f"{board.path}@115200"])
        wait_for(lambda: (row := hub.take()) and row.channels == {"cabin_temp_c": 21.5})
        board.plug_in()
        wait_for(lambda: hears(150))
        assert not any(hub.troubles().values())


@pytest.mark.parametrize(("sources", "cause"), [([], "no sensor"), (["ttyUSB0"], "no such sensor")])
def test_a_mistyped_source_is_refused(sources, cause):
    with pytest.raises(InputError, match=cause):
        SensorHub(sources)


def test_the_face_is_the_warm_patch_and_not_the_seat_or_a_hot_drink():
    pixels = np.array([21, 22, 27.5, 31, 33, 34, 35.5, 60, np.nan, -273.15])
    assert face_temperatures(pixels) == {"face_temp_min_c": 31, "face_temp_max_c": 35.5}
    assert face_temperatures(np.full(64, 21.0)) == {}


class Bus:
    """Answers I²C transfers with `answer(address, request)`, and keeps the plain writes."""

    def __init__(self, answer):
        self._answer, self.writes = answer, []

    def i2c_rdwr(self, request, reply=None):
        if reply is None:
            self.writes.append(bytes(request))
        else:
            ctypes.memmove(reply.buf, self._answer(request.addr, bytes(request)), reply.len)


@pytest.mark.parametrize("resolution", [3, 2])
def test_an_mlx90621_gives_back_the_scene_that_a_simulated_chip_saw(resolution):
    scene_c, die_c = np.linspace(15, 38, 64), 30
    eeprom = bytearray([10] * 64 + [0xC0] * 64 + [100] * 64 + [0] * 64)
    config = 0x460E | resolution << 4
    for address, kind, value in [
        *[(0xD0, "h", -50), (0xD9, "B", 0x18), (0xF5, "H", config), (0xF7, "B", 0x5C)],
        *[(0xDA, "h", 25632), (0xDC, "h", 21897), (0xDE, "h", 24190), (0xD2, "B", 0x8B)],
        *[(0xE0, "H", 40000), (0xE2, "B", 38), (0xE3, "B", 32)],
        *[(0xD3, "h", -20), (0xD8, "b", 16), (0xD6, "H", 8000)],
    ]:
        struct.pack_into("<" + kind, eeprom, address, value)
    alpha = (40000 - 0.5 * 8000) / 2**38 + 100 / 2**32
    radiation = 0.98 * alpha * ((scene_c + 273.15) ** 4 - (die_c + 273.15) ** 4)
    pixels = radiation + (-50 + 10 * 2) + -64 / 2**8 * 5 + 0.5 * 12
    ptat = 25632 + 21897 / 2**8 * 5 + 24190 / 2**21 * 25
    ram = (np.array([*pixels, ptat, -20 + 12]) / 2 ** (3 - resolution)).round().astype("<i2")
    replies = {b"\0": bytes(eeprom), b"\2\0\1\x42": ram.tobytes()}
    replies[b"\2\x92\0\1"] = struct.pack("<H", config)
    bus = Bus(lambda _, request: replies[request])

    array = Mlx90621(bus)
    assert bus.writes[0] == bytes([0x04, 0xB2, 0x5C, 0x56, 0x00])
    assert array.pixels_c() == pytest.approx(scene_c, abs=0.1)
    replies[b"\2\x92\0\1"] = b"\0\0"
    with pytest.raises(OSError, match="reset"):
        array.pixels_c()


def test_an_mlx90640_is_read_through_its_real_driver():
    pytest.importorskip("adafruit_mlx90640")
    words = np.zeros(0x8100, ">u2")
    calibration = {16: 0x4210, 32: 0x79A6, 33: 0x2F44, 48: 0x18EF, 49: 0x2FF1, 50: 0x5952}
    calibration |= {51: 0x9D68, 52: 0x5454, 54: 0x6956, 55: 0x5354, 56: 0x2363, 63: 0x2889}
    for index, value in calibration.items():
        words[0x2400 + index] = value
    words[0x2440:0x2740] = 0x0010
    for index, value in {768: 0x4BF2, 778: 0x1881, 800: 0x06AF, 810: 0xCCC5}.items():
        words[0x400 + index] = value
    words[0x400:0x700] = 65536 - 160
    words[0x400 + 100 : 0x400 + 110] = 65536 - 50
    words[0x800D] = 0x1901
    statuses = iter([0, 8, 0, 0, 9, 1, 1])  # waiting, ready, read back and cleared, for each half

    def answer(address, request):
        assert address == 0x33
        words[0x8000] = next(statuses) if request == b"\x80\0" else 0
        return words[int.from_bytes(request) :].tobytes()

    pixels = Mlx90640(Bus(answer)).pixels_c()
    assert pixels[:100].max() < 27 < pixels[100:110].min()
    assert face_temperatures(pixels)["face_temp_max_c"] == pixels[100:110].max()
