import html
import re
from html.parser import HTMLParser
from math import nan

import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.drives import AWKWARD_NAMES, MARCH_2, store_trip
from rmdd_cli.commands.demo import CLIP
from rmdd_common.causes import LEVEL_OF
from rmdd_monitor import page, plots
from rmdd_monitor.reports.driver import write_driver_page
from rmdd_monitor.reports.fleet import write_fleet_page
from rmdd_monitor.reports.habits import habits_of, trend_of
from rmdd_monitor.reports.tally import Tally
from rmdd_monitor.reports.trip import write_trip_page
from rmdd_monitor.trip_record import AlertSpan, EventSpan, TripRecord


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(re.sub("<style>.*?</style>", "", source, flags=re.S))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += f" {data.strip()}" * bool(data.strip())


def read(path):
    parsed = Page(path.read_text())
    assert not parsed.tags & {"script", "img", "link", "a", "lens"}
    assert not parsed.attributes & {"src", "href"}
    return parsed.text


def trip(day=0, hour=12, hours=1.0, driver="Ana", vehicle="van", seen=1.0, **causes):
    duration_s = 3600 * hours
    alerts = [
        AlertSpan("", cause, LEVEL_OF[cause], duration_s * n / count, duration_s * n / count)
        for cause, count in causes.items()
        for n in range(count)
    ]
    started_at = MARCH_2 + 86_400 * day + 3600 * hour
    available_s = {"face": seen * duration_s}
    return TripRecord("id", driver, 0, vehicle, started_at, 0, duration_s, available_s, alerts)


def test_hours_and_alerts_fall_in_the_vehicles_own_time_of_day():
    late = trip(hour=20, hours=4, phone=4, monitoring_degraded=3)
    late.utc_offset_s = 3 * 3600
    late.alerts[1].is_false = True
    tally = Tally([late])
    assert tally.block_hours == [3, 0, 0, 0, 0, 0, 0, 1]
    assert [causes.total() for causes in tally.block_causes] == [2, 0, 0, 0, 0, 0, 0, 1]
    assert (tally.rate, tally.false) == (0.75, 1)


def test_the_habits_are_the_gravest_two_with_their_time_of_day():
    nights = [trip(day, hour=1, microsleep=2, sleep=1) for day in range(6)]
    days = [trip(day, hours=3, phone=4, distraction=1, drinking=5) for day in range(6)]
    fatigue, phone = habits_of(Tally(nights + days))
    assert fatigue[1].startswith("18 fatigue alerts, 6 of them critical. They gather between 00:00")
    assert "3.0 an hour, against 0.0" in fatigue[1]
    assert phone[:2] == ("Put the phone away", "24 phone alerts.")


def test_one_slip_is_no_habit_but_a_covered_camera_is():
    assert habits_of(Tally([trip(phone=1, drinking=2)])) == []
    assert habits_of(Tally([trip(seen=0.3)]))[0][0] == "Stay in the camera's view"


@pytest.mark.parametrize(
    ("counts", "word"),
    [((40, 10), "Improving"), ((10, 40), "Worsening"), ((24, 20), "Steady"), ((3, 0), "Unclear")],
)
def test_a_trend_is_named_only_when_chance_cannot_explain_it(counts, word):
    assert trend_of(Tally([trip(day, phone=n) for day, n in enumerate(counts)]))[0] == word


def test_the_fleet_page_says_who_and_what_needs_attention(tmp_path):
    trips = [
        trip(hours=10, driver="Calm", phone=5),
        trip(hours=10, driver="Busy", phone=60, sleep=2),
        trip(hours=10, driver="", vehicle="Old van", seen=0.4),
    ]
    write_fleet_page(tmp_path / "fleet.html", trips)
    text = read(tmp_path / "fleet.html")
    assert "2 drivers · 2 vehicles" in text
    assert "Asleep or unresponsive Busy (2 alerts)." in text
    assert "Busy 6.20 alerts an hour, against 2.23" in text
    assert "Cameras to check Old van (60%)." in text
    assert "Calm 1 10 h 0.50 0 0%" in text


@given(
    st.lists(
        st.builds(
            trip,
            day=st.integers(0, 2000),
            hour=st.floats(0, 24),
            hours=st.sampled_from([0, 1e-4, 0.5, 30]),
            seen=st.floats(0, 1),
            sleep=st.integers(0, 6),
        ),
        max_size=6,
    )
)
def test_any_trips_make_pages_with_finite_figures(tmp_path_factory, trips):
    out = tmp_path_factory.getbasetemp() / "any.html"
    writers = [lambda: write_fleet_page(out, trips), lambda: write_driver_page(out, "Ana", trips)]
    for write in writers + [lambda: write_trip_page(out, trips[0])] * bool(trips):
        write()
        assert not re.search(r"\b(nan|inf)\b", out.read_text())


def test_a_long_trips_page_stays_small(tmp_path):
    long = trip(hours=12, phone=50)
    long.events = [EventSpan("yawn", time_s, time_s + 1) for time_s in range(0, 43_000, 2)]
    write_trip_page(tmp_path / "trip.html", long)
    assert (tmp_path / "trip.html").stat().st_size < 100_000


@pytest.mark.parametrize("name", AWKWARD_NAMES)
@pytest.mark.parametrize("kind", ["trip", "driver", "fleet"])
def test_a_name_stays_text_in_every_page(command, tmp_path, name, kind):
    store_trip(name, vehicle=name)
    choice = {"trip": (), "driver": ("--driver", name), "fleet": ("--fleet",)}[kind]
    command("report", *choice, "--out", tmp_path / "report.html")
    assert read(tmp_path / "report.html").count(name) >= 2


@given(st.text(st.characters(categories=("L", "P", "S")), min_size=1, max_size=15))
def test_every_part_escapes_its_text(text):
    parts = [
        page.section(text, text, text),
        page.tiles((text, text, text)),
        page.cards([(text, text)]),
        page.table([text], [[text]]),
        page.shaded(text, 0.5),
        plots.line_plot({text: [(0, 0), (1, nan), (2, 1)], "": []}, text, text),
        plots.bar_plot([text], {text: [1.0]}, text),
        plots.column_plot([text], {text: [1.0]}, text),
        plots.timeline_plot(5, {"": [plots.Lane(text, "c0", [(0, 1, text)])]}, (), nan),
    ]
    for part in parts:
        assert text in html.unescape(re.sub("<[^>]*>", "", part))


def test_the_fleet_report_keeps_to_its_days(command, tmp_path):
    store_trip("Ana", day=0)
    store_trip("Ben", day=9)
    command("report", "--fleet", "--from", "2026-03-08", "--out", tmp_path / "fleet.html")
    text = read(tmp_path / "fleet.html")
    assert "Ben" in text
    assert "Ana" not in text


def test_a_refused_report_leaves_the_old_page(command, tmp_path):
    out = tmp_path / "report.html"
    out.write_text("old")
    assert "no trip" in command("report", "--out", out, status=2)
    assert "no driver" in command("report", "--driver", "Nobody", "--out", out, status=2)
    assert "not a bag" in command("report", CLIP, "--out", out, status=2)
    assert "choose one" in command("report", CLIP, "--fleet", "--out", out, status=2)
    assert "folder" in command("report", "--fleet", "--out", tmp_path, status=2)
    assert out.read_text() == "old"


def test_a_bags_report_holds_its_alerts_and_blind_branches(command, demo_bag, tmp_path):
    command("report", demo_bag, "--out", tmp_path / "trip.html")
    text = read(tmp_path / "trip.html")
    assert re.search("warning Microsleep Evidence: face .* critical Asleep", text)
    assert re.search(r"Alcohol 10\.\d s 100% no input", text)
    assert "threshold 0.65" in text
