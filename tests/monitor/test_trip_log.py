import resource
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from math import nan

import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.drives import MARCH_2, drive, files_holding, store_trip, stored_trips
from rmdd_common.errors import InputError
from rmdd_common.trip import Trip
from rmdd_monitor.params import StoreParams
from rmdd_monitor.store.database import connect, database_path, open_database
from rmdd_monitor.store.schema import MIGRATIONS
from rmdd_monitor.trip_log import TripLog
from rmdd_monitor.trip_record import STOPPED, TripBuilder, TripRecord


def logged(windows, driver="", graph="graph", run_id=""):
    log = TripLog(StoreParams(driver, run_id=run_id), graph)
    for window in windows:
        log.add(window)
        if window.index % 16 == 0:
            log.flush()
    return log


def test_a_trip_is_stored_with_its_alerts_events_and_blind_time():
    logged(drive(20, [("phone", 5, 8)], blind=[(10, 15), (17, 17.5)]), "Ana").close()
    [trip] = stored_trips()
    assert (trip.driver, trip.duration_s, trip.blind_s("face")) == ("Ana", 20, 5.5)
    assert [(a.cause, a.level, a.start_s, a.end_s) for a in trip.alerts] == [
        ("phone", "warning", 5, 8)
    ]
    assert [(e.kind, e.start_s, e.end_s) for e in trip.events] == [("yawn", 5, 8)]
    assert [(b.start_s, b.end_s) for b in trip.blind if b.branch == "face"] == [(10, 15)]


@given(
    st.lists(st.tuples(st.sampled_from(["phone", "sleep"]), st.integers(0, 9), st.integers(0, 12)))
)
def test_the_record_agrees_with_the_result_of_the_run(alerts):
    result, builder = Trip(), TripBuilder(TripRecord("id"), 100.0)
    for window in drive(12, alerts):
        result.add(window)
        builder.add(window)
    record = builder.build()
    assert [(a.cause, a.start_s) for a in record.alerts] == [
        (a.cause, a.time_s) for a in result.alerts
    ]
    assert {(e.start_s, e.end_s) for e in record.events} == {
        (e.start_s, e.end_s) for e in result.events
    }


def test_the_time_that_fusion_was_dead_is_blind_time():
    logged([*drive(5), *drive(5, start_s=115)]).close()
    [trip] = stored_trips()
    assert trip.blind_s() == 10
    assert [(b.reason, b.start_s, b.end_s) for b in trip.blind if b.branch == "face"] == [
        (STOPPED, 5, 15)
    ]


def test_a_known_driver_starts_from_their_baseline_however_the_name_is_typed():
    store_trip("Zoë  Ng")
    with closing(logged(drive(1), " ZOE\u0308 ng")) as log:
        assert log.stored_baseline() == {"eye_aspect_ratio": 0.3}
        log.learn({"eye_aspect_ratio": nan})
        log.flush()
        assert log.stored_baseline() == {"eye_aspect_ratio": 0.3}
        log.choose_driver("Someone else")
        assert log.stored_baseline() == {}


@pytest.mark.parametrize(("first_heard", "blind_s"), [(20, 0), (140, 25)])
def test_a_restarted_log_carries_on_the_trip_and_its_driver(first_heard, blind_s):
    windows = list(drive(40, [("phone", 8, 38)]))
    first = logged(windows[:41], "Ana")
    first.choose_driver("Ben")
    first.close()
    logged(windows[first_heard:], "Ana").close()
    [trip] = stored_trips()
    assert (trip.driver, trip.duration_s, trip.blind_s()) == ("Ben", 40, blind_s)
    assert [(a.start_s, a.end_s) for a in trip.alerts] == [(8, 38)]


def test_a_run_is_one_trip_even_when_fusion_restarts_with_the_store():
    logged(drive(10), "Ana", run_id="first").close()
    logged(drive(5, start_s=115), run_id="first").close()
    logged(drive(5, start_s=118), run_id="second").close()
    trips = [(trip.driver, trip.duration_s, trip.blind_s()) for trip in stored_trips()]
    assert trips == [("Ana", 20, 5), ("", 5, 0)]


@pytest.mark.parametrize(("start_s", "graph"), [(111, "graph"), (100, "after a reboot")])
def test_the_next_run_is_another_trip(start_s, graph):
    logged(drive(10), "Ana").close()
    logged(drive(5, start_s=start_s), graph=graph).close()
    assert [(trip.driver, trip.duration_s) for trip in stored_trips()] == [("Ana", 10), ("", 5)]


@pytest.mark.parametrize(
    ("driver", "change_s", "expected"),
    [("", 150, ["Ben"]), ("Ana", 30, ["Ben"]), ("Ana", 150, ["Ana", "Ben"])],
)
def test_a_new_name_corrects_a_young_trip_and_ends_an_old_one(driver, change_s, expected):
    windows = list(drive(160))
    with closing(logged(windows[: 4 * change_s], driver)) as log:
        log.learn({"eye_aspect_ratio": 0.2})
        log.choose_driver("Ben")
        for window in windows[4 * change_s :]:
            log.add(window)
        log.flush()
        assert log.stored_baseline() == {}
    assert [trip.driver for trip in stored_trips()] == expected


def test_a_standing_alert_stays_false_as_it_grows():
    windows = list(drive(20, [("phone", 2, 4), ("sleep", 8, 15)]))
    with closing(logged(windows[:40])) as log:
        assert log.mark_false().cause == "sleep"
        with pytest.raises(InputError, match="no alert nothing"):
            log.mark_false("nothing")
        for window in windows[40:]:
            log.add(window)
    assert [(a.is_false, a.end_s) for a in stored_trips()[0].alerts] == [(False, 4), (True, 15)]


def test_a_clock_that_finds_the_date_late_dates_the_whole_trip():
    with closing(TripLog(StoreParams())) as log:
        for window in drive(10):
            log.add(window, window.time_s + (MARCH_2 - 100) * (window.index > 20))
            log.add(replace(window, time_s=nan))
            log.flush()
    assert [(trip.started_at, trip.duration_s) for trip in stored_trips()] == [(MARCH_2, 10)]


def test_a_driver_forgotten_in_mid_trip_does_not_come_back(command, rmdd_home):
    windows = list(drive(20))
    with closing(logged(windows[:40], "Quillfeather")) as log:
        command("drivers", "forget", "Quillfeather", "--yes")
        for window in windows[40:]:
            log.add(window)
            log.learn({"eye_aspect_ratio": 0.2})
            log.flush()
        assert files_holding(rmdd_home, "Quillfeather") == []
    assert [trip.driver for trip in stored_trips()] == [""]


def test_it_is_private_and_readable_while_driving(rmdd_home):
    with closing(logged(drive(4))) as log, open_database() as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM trips").fetchall()
        log.add(list(drive(5))[-1])
        log.flush()
        assert stored_trips()[0].duration_s == 5
        assert [path.stat().st_mode & 0o777 for path in rmdd_home.iterdir()] == [0o600] * 3


def test_nothing_is_lost_while_the_disk_is_full():
    windows = list(drive(20, [("phone", 10, 12)]))
    with closing(logged(windows[:20])) as log:
        for window in windows[20:]:
            log.add(window)
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1, limits[1]))
        try:
            with pytest.raises(InputError, match="free space"):
                log.flush()
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [(trip.duration_s, len(trip.alerts)) for trip in stored_trips()] == [(20, 1)]


KILLED = """
from monitor.drives import *
log = TripLog(StoreParams("Ana"))
for window in drive(1e6):
    log.add(window)
    log.flush()
    print(window.index / 4, flush=True)
"""


def test_a_kill_in_mid_write_loses_nothing_that_was_flushed(request):
    folder = request.config.rootpath / "tests"
    with subprocess.Popen([sys.executable, "-c", KILLED], stdout=-1, cwd=folder) as writer:
        flushed_s = [float(writer.stdout.readline()) for _ in range(50)][-1]
        writer.kill()
    assert stored_trips()[0].duration_s >= flushed_s
    with open_database() as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)


def test_a_migration_keeps_the_trips_and_an_older_program_then_refuses(command):
    store_trip("Ana")
    with closing(connect(migrations=(*MIGRATIONS, "ALTER TABLE trips ADD route TEXT"))) as newer:
        assert newer.execute("SELECT duration_s, route FROM trips").fetchall() == [(20, None)]
    assert "upgrade RMDD" in command("trips", "list", status=2)


def test_a_migration_that_fails_changes_nothing():
    store_trip("Ana")
    with pytest.raises(sqlite3.OperationalError):
        connect(migrations=(*MIGRATIONS, "DELETE FROM trips", "DROP TABLE nothing"))
    assert len(stored_trips()) == 1


def test_a_damaged_database_is_named_and_left_alone(command):
    database_path().write_bytes(b"not a database" * 100)
    assert "rmdd.sqlite3" in command("drivers", "list", status=2)
    assert database_path().read_bytes() == b"not a database" * 100
