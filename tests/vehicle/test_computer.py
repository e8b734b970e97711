import pytest

from rmdd_common.computer import Computer, Vitals
from rmdd_common.health import OK, WARN

PI_4 = "devices/platform/soc/soc:firmware/get_throttled"
PI_5 = "devices/platform/soc@107c000000/soc@107c000000:firmware/get_throttled"
TEMPERATURE = "class/thermal/thermal_zone0/temp"


def computer_with(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"{text}\n")
    return Computer(root)


@pytest.mark.parametrize("flags_file", [PI_4, PI_5])
@pytest.mark.parametrize(
    ("flags", "level", "word"),
    [("0", OK, "ok"), ("50000", OK, "ok"), ("50005", WARN, "voltage"), ("e0006", WARN, "heat")],
)
def test_the_firmware_says_what_is_wrong_now(tmp_path, flags_file, flags, level, word):
    status = computer_with(tmp_path, {TEMPERATURE: 52350, flags_file: flags}).vitals().status()
    assert (status.level, status.values["temperature_c"]) == (level, "52.4")
    assert word in status.message


@pytest.mark.parametrize(
    ("millidegrees", "alarm", "expected"),
    [
        (60000, 0, Vitals(60.0, False, False)),
        (82000, 0, Vitals(82.0, True, False)),
        (60000, 1, Vitals(60.0, False, True)),
    ],
)
def test_a_pi_without_the_flags_is_judged_by_heat_and_its_voltage_alarm(
    tmp_path, millidegrees, alarm, expected
):
    files = {
        TEMPERATURE: millidegrees,
        "class/hwmon/hwmon0/name": "cpu_thermal",
        "class/hwmon/hwmon3/name": "rpi_volt",
        "class/hwmon/hwmon3/in0_lcrit_alarm": alarm,
    }
    assert computer_with(tmp_path, files).vitals() == expected


def test_a_warm_laptop_is_not_called_throttled(tmp_path):
    assert computer_with(tmp_path, {TEMPERATURE: 88000}).vitals() == Vitals(88.0, None, None)


def test_a_computer_that_says_nothing_has_nothing_made_up(tmp_path):
    status = Computer(tmp_path).vitals().status()
    assert (status.level, status.values) == (OK, {})
