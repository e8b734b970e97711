from math import nan

import numpy as np
import pytest

from rmdd_common.errors import InputError
from rmdd_io.sensor_table import read_sensor_rows, read_sensor_table

ROWS = [
    (0.0, {"alcohol": 142.0, "cabin_temp_c": 21.5}),
    (2.0, {"alcohol": 1023.0}),
    (4.0, {"alcohol": 138.0, "cabin_temp_c": -2.25}),
]


@pytest.mark.parametrize(
    "text",
    [
        "time_s,alcohol,cabin_temp_c,label\n0,142,21.5,0\n2,1023,,0\n4,138,-2.25,0\n",
        "\ufeffCabin log;;\nTime (s);Alcohol;Cabin temp (°C)\n0;142;21,5\n2;1.023;\n4;138;-2,25\n",
        "millis\tMQ-3\tTemp\n900000\t142\t21.5\n902000\t1023\tnan\n904000\t138\t-2.25\n",
        ",timestamp,alcohol,temp,note\n0,1.7e9,142,21.5,a\n1,1700000002,1023,ERR,b\n"
        "2,1700000004,138,-2.25,c\n",
        "Date,Time,Sensor Value,Temp\n01/02/2025,11:59:56 PM,Sensor Value: 142,21.5\n"
        "01/02/2025,11:59:58 PM,Sensor Value: 1023,\n02/02/2025,12:00:00 AM,138,-2.25\n",
        "time,alcohol,temp\n2025-03-30T01:59:58+01:00,142,21.5\n2025-03-30T03:00:00+02:00,1023,\n"
        "2025-03-30T03:00:02+02:00,138,-2.25\n",
    ],
)
def test_a_log_reads_the_same_however_it_was_saved(saved, text):
    assert [(row.time_s, row.channels) for row in read_sensor_rows(saved(text))] == ROWS


@pytest.mark.parametrize(
    "text",
    [
        "alcohol\n142\n135\n",
        "142\n135\n",
        "Sensor Value: 142\nSensor Value: 135\n",
        "Starting...\nSensor Value: 142\nSensor Value: 135\n",
        "15:30:35.490 -> Sensor Value: 142\n15:30:36.490 -> Sensor Value: 135\n",
    ],
)
def test_a_log_without_times_has_a_row_a_second_and_says_so(saved, text, caplog):
    rows = [(row.time_s, row.channels) for row in read_sensor_rows(saved(text))]
    assert rows == [(0, {"alcohol": 142}), (1, {"alcohol": 135})]
    assert "one row a second" in caplog.text


@pytest.mark.parametrize(
    ("stamps", "times_s"),
    [
        ([-2, -1, 0.5], [-2, -1, 0.5]),
        ([5000, 5001, 5002], [0, 1, 2]),
        ([10, 11, 0, 1], [10, 11, 12, 13]),
        ([0, 0, 1, 1, 2], [0, 0.5, 1, 1.5, 2]),
        ([0, "", 4], [0, 2, 4]),
    ],
)
def test_times_are_on_the_clips_clock_and_never_run_backwards(saved, stamps, times_s):
    path = saved("time_s,alcohol\n" + "".join(f"{stamp},1\n" for stamp in stamps))
    assert read_sensor_table(path).times_s.tolist() == times_s


def test_a_bad_cell_far_down_is_a_gap_that_is_named(saved, caplog):
    table = read_sensor_table(saved("alcohol,b\n" + "1,2\n" * 2000 + "1#4,inf\n"))
    np.testing.assert_equal(table.values[-2:], [[1, 2], [nan, nan]])
    assert "'1#4' on line 2002" in caplog.text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2\n", "no column named alcohol"),
        ("name,note\nx,y\n", "no column holds sensor values"),
        ("1,2\n3,4\n", "no header"),
        ("time_s,alcohol\n", "no rows"),
        ('time_s,alcohol\n0,"1,023"\n', "line 2.*thousands or decimals"),
    ],
)
def test_a_bad_log_is_refused_at_once(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        read_sensor_rows(saved(text))


def test_the_real_logs_read_as_their_authors_saved_them(shared):
    drive = read_sensor_table(shared / "data/gas/mq3_drive_log.csv")
    assert (drive.channels, drive.values[1022, 0]) == (("alcohol",), 1023)
    assert drive.times_s[1] == pytest.approx(2, abs=0.01)
    array = read_sensor_table(shared / "data/gas/mq_array.csv")
    assert array.channels == ("mq2", "mq3", "mq5", "mq6", "mq7", "mq8", "mq135")
    assert next(read_sensor_rows(shared / "data/gas/mq_array.csv")).channels["alcohol"] == 515
