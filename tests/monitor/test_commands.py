import csv
import json

import pytest

from monitor.drives import AWKWARD_NAMES, files_holding, store_trip, stored_trips
from rmdd_monitor.store import transfer
from rmdd_monitor.store.database import database_path, open_database


@pytest.fixture
def go_to(tmp_path, monkeypatch):
    """Move to another computer."""
    return lambda name: monkeypatch.setenv("RMDD_HOME", str(tmp_path / name))


def test_trips_travel_to_the_office_whole_and_only_once(command, go_to, tmp_path):
    sent = []
    for day, van in enumerate(("north", "south")):
        go_to(van)
        store_trip("Ana", van, day)
        command("trips", "export", "--out", tmp_path / f"{van}.json")
        sent += stored_trips()
    go_to("office")
    files = tmp_path / "north.json", tmp_path / "south.json"
    assert command("trips", "import", *files, "--json")["added"] == 2
    assert command("trips", "import", *files, "--json")["unchanged"] == 2
    assert stored_trips() == sent
    assert [(d["name"], d["trips"]) for d in command("drivers", "list", "--json")] == [("Ana", 2)]


def test_edits_in_the_office_and_in_the_vehicle_both_last(command, go_to, tmp_path):
    file = tmp_path / "trips.json"
    go_to("van")
    trip = store_trip()[:8]
    command("trips", "export", "--out", file)
    go_to("office")
    command("trips", "import", file)
    command("trips", "assign", trip, "Ana")
    go_to("van")
    command("trips", "mark", trip, 1)
    command("trips", "export", "--out", file)
    go_to("office")
    assert command("trips", "import", file, "--json")["updated"] == 1
    [listed] = command("trips", "list", "--json")
    assert (listed["driver"], listed["marked_false"]) == ("Ana", 1)
    command("trips", "mark", "last", 1, "--undo")
    command("trips", "import", file)
    assert command("trips", "show", trip, "--json")["alerts"][0]["is_false"] is False


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:-40], "not a whole export"),
        (lambda text: "trip,start\n1,2\n", "as .json"),
        (lambda text: text.replace('"version":1', '"version":2'), "upgrade RMDD"),
        (lambda text: text.replace('"duration_s":20.0', '"duration_s":-1'), "duration_s"),
        (lambda text: text.replace('"warning"', '"<b>"'), "level"),
        (lambda text: text.replace('"van"', '"\\u0000"'), "control characters"),
        (lambda text: "", "empty"),
    ],
)
def test_one_bad_file_is_named_and_nothing_is_imported(command, go_to, tmp_path, spoil, cause):
    store_trip("Ana")
    good, bad = tmp_path / "good.json", tmp_path / "bad.json"
    command("trips", "export", "--out", good)
    bad.write_text(spoil(good.read_text()))
    go_to("office")
    said = command("trips", "import", good, bad, status=2)
    assert "bad.json" in said
    assert cause in said
    assert stored_trips() == []


def test_a_file_over_the_limit_is_refused_unread(command, tmp_path):
    with (tmp_path / "big.json").open("wb") as file:
        file.truncate(transfer.MAX_BYTES + 1)
    assert "256 MiB" in command("trips", "import", tmp_path / "big.json", status=2)


def test_trips_are_chosen_by_driver_vehicle_and_day(command):
    ids = [store_trip("Ana", "north", 0), store_trip("", "south", 2), store_trip("Ana", "south", 4)]

    def listed(*options):
        return [ids.index(trip["id"]) for trip in command("trips", "list", *options, "--json")]

    assert listed("--driver", "ana") == [0, 2]
    assert listed("--unassigned") == [1]
    assert listed("--vehicle", "South") == [1, 2]
    assert listed("--from", "2026-03-04", "--to", "2026-03-05") == [1]
    assert "2026-03-01" in command("trips", "list", "--from", "4/3/26", status=2)
    assert "swap" in command(
        "trips", "list", "--from", "2026-03-04", "--to", "2026-03-03", status=2
    )
    assert "drivers list" in command("trips", "list", "--driver", "Anna", status=2)
    assert "no trip" in command("trips", "assign", "%", "Ana", status=2)
    assert "no alert 2" in command("trips", "mark", "last", 2, status=2)


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_a_name_stays_text_in_queries_and_exports(command, tmp_path, name):
    store_trip(name, vehicle=name)
    store_trip("Other")
    assert name in command("drivers", "list")
    assert name in command("drivers", "show", name)
    assert command("drivers", "show", name, "--json")["causes"] == {"phone": 1}
    exported = json.loads(command("drivers", "export", name))
    assert exported["driver"] == {"name": name, "baseline": {"eye_aspect_ratio": 0.3}}
    command("drivers", "export", name, "--out", tmp_path / "trips.csv")
    [row] = csv.DictReader((tmp_path / "trips.csv").read_text("utf-8-sig").splitlines())
    assert row["driver"].replace("'", "") == name.replace("'", "")
    assert not row["driver"].startswith("=")
    assert not row["vehicle"].startswith("=")
    assert (row["warning"], row["face_blind_s"]) == ("1", "5.0")
    assert (tmp_path / "trips.csv").stat().st_mode & 0o777 == 0o600


def test_forgetting_leaves_no_trace_and_an_old_export_brings_none_back(
    command, rmdd_home, tmp_path
):
    name = "Quillfeather"
    for day in range(30):
        store_trip(name if day % 3 == 0 else f"Driver {day} " + "x" * 150, day=day, seconds=6)
    command("trips", "export", "--out", tmp_path / "old.json")
    command("drivers", "export", name, "--out", rmdd_home / f"{name}.json")
    command("report", "--fleet", "--out", rmdd_home / "pages" / "fleet.html")
    command("report", "--trip", "last", "--out", rmdd_home / "other.html")
    assert "--yes" in command("drivers", "forget", name, status=2)
    assert len(files_holding(rmdd_home, name)) == 3
    with open_database():  # as the store node would have it
        command("drivers", "forget", name, "--yes")
        assert command("trips", "import", tmp_path / "old.json", "--json")["forgotten"] == 10
        assert files_holding(rmdd_home, name) == []
    assert len(stored_trips()) == 20
    assert (rmdd_home / "other.html").exists()


def test_an_export_never_replaces_the_database(command):
    store_trip("Ana")
    assert "database" in command("trips", "export", "--out", database_path(), status=2)
    assert len(stored_trips()) == 1
