"""What the driver does, and what the monitor says of it."""

from math import isnan, nan

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rmdd_face.measures import NO_DRIVER
from rmdd_face.monitor import EYES_HIDDEN
from rmdd_face.view import BLOCKED


@pytest.mark.parametrize("fps", [5, 10, 15, 30, 60])
def test_closed_eyes_escalate_at_the_same_times_at_any_rate(drive, fps):
    alerts = drive(fps).drives(5).eyes_closed(7).alerts()
    assert alerts.keys() == {"microsleep", "sleep", "unresponsive"}
    assert 6.5 <= alerts["microsleep"] <= 7
    assert 8 <= alerts["sleep"] <= 8.5 and 11 <= alerts["unresponsive"] <= 11.5


def test_blinks_and_glances_at_the_dials_are_no_warning(drive):
    story = drive()
    for _ in range(6):
        story.drives(3).eyes_closed(0.2).drives(3).eyes_closed(0.3).drives(6)
        story.eyes_closed(1.0, pitch_deg=10)
    assert not story.alerts()


def test_a_driver_asleep_from_the_first_frame_is_woken_and_never_learned(drive):
    story = drive().eyes_closed(90)
    assert story.alerts()["microsleep"] <= 2
    assert story.readings[-1].evidence["sleep"] == 1
    assert story.monitor.learned() == {}


def test_one_yawn_is_an_event_and_three_in_a_minute_are_drowsiness(drive):
    story = drive().drives(5).yawns(4).drives(10)
    assert story.kinds().count("yawn") == 1 and not story.alerts()
    assert not story.yawns(3).drives(10).alerts()
    assert story.yawns(3).alerts().keys() == {"drowsiness"}


def test_sleep_with_the_mouth_open_is_still_found(drive):
    assert drive().drives(5).yawns(10).alerts()["microsleep"] <= 11


def test_a_yawn_behind_a_hand_is_a_yawn_and_no_look_away(drive):
    story = drive().drives(5).drives(0.4, mouth_aspect_ratio=0.26).hides_face(3.5).drives(3)
    assert "yawn" in story.kinds() and not story.alerts()


def test_speech_and_laughter_are_no_yawns(drive):
    story = drive()
    for _ in range(20):
        story.drives(0.2, mouth_aspect_ratio=0.35).drives(0.2, mouth_aspect_ratio=0.1)
    story.drives(1).eyes_closed(3, mouth_aspect_ratio=0.4, mouth_width=0.75).drives(1)
    assert "yawn" not in story.kinds() and not story.alerts()


def test_heavy_lids_add_up_to_drowsiness(drive):
    story = drive().drives(10)
    for _ in range(15):
        story.eyes_closed(0.8).drives(2.2)
    assert story.alerts().keys() == {"drowsiness"}
    assert story.readings[-1].perclos == pytest.approx(12 / 55, abs=0.01)


@pytest.mark.parametrize("camera_deg", [-35, 0, 30, 50])
def test_a_long_look_away_is_distraction_wherever_the_camera_is(drive, camera_deg):
    story = drive(usual={"yaw_deg": camera_deg}).drives(6)
    away_deg = 40 if camera_deg < 0 else -40
    for _ in range(9):
        story.looks_aside(1.2, away_deg).drives(4.8)
    assert not story.alerts()
    alerts = story.looks_aside(7, away_deg).alerts()
    assert 63 <= alerts["distraction"] <= 64 and 66 <= alerts["unresponsive"] <= 66.5


def test_a_bowed_head_is_off_the_road_unless_the_eyes_are_raised_to_it(drive):
    assert not drive().drives(10).drives(5, pitch_deg=30).alerts()
    assert (
        "distraction" in drive().drives(10).drives(5, pitch_deg=30, eye_aspect_ratio=0.18).alerts()
    )


@pytest.mark.parametrize(("box", "warned"), [((0.5, 0, 0.7, 1), True), ((0.2, 0, 0.4, 1), False)])
def test_facing_the_passenger_at_the_start_warns_unless_the_view_looks_mirrored(drive, box, warned):
    assert bool(drive().drives(5, yaw_deg=-40, head_box=box).alerts()) == warned


def test_many_short_looks_add_up(drive):
    story = drive().drives(30)
    for _ in range(6):
        story.looks_aside(2).drives(1)
    assert 44 < story.alerts()["distraction"] < 47


def test_a_look_away_in_the_first_seconds_does_not_become_the_road(drive):
    assert drive().drives(1).looks_aside(5).alerts()["distraction"] <= 5
    assert drive().looks_aside(5, -65).alerts()["distraction"] <= 4
    assert not drive().looks_aside(2.5).drives(20).alerts()


def test_a_lost_face_is_distraction_even_from_the_first_frame(drive):
    assert 8 <= drive().drives(5).hides_face(5).alerts()["distraction"] <= 9
    story = drive().hides_face(1.2, NO_DRIVER).hides_face(3)
    assert story.alerts()["distraction"] <= 4
    assert {"look_away", "face_lost"} <= set(story.kinds()) and story.readings[-1].available


@pytest.mark.parametrize("fault", [BLOCKED, NO_DRIVER])
def test_a_blind_camera_is_a_notice_and_no_warning(drive, fault):
    story = drive().drives(3).eyes_closed(0.3).hides_face(10, fault)
    assert story.alerts().keys() == {"monitoring_degraded"}
    assert story.readings[-1].reason == fault and not story.readings[-1].available


def test_no_timer_runs_through_a_gap_in_the_frames(drive):
    story = drive().drives(3).eyes_closed(0.2)
    story.time_s += 4
    assert not story.eyes_closed(0.2).drives(2).alerts()


def test_behind_sunglasses_the_head_is_still_watched(drive):
    story = drive().wears_sunglasses().drives(30)
    last = story.readings[-1]
    assert last.available and last.reason == EYES_HIDDEN and isnan(last.perclos)
    assert "distraction" in story.drives(45, pitch_deg=30).alerts()
    assert "head_down" in story.kinds() and story.readings[-1].evidence["unresponsive"] == 1


def test_a_turned_head_is_not_read_as_closed_eyes(drive):
    story = drive().drives(10).eyes_closed(2.5, yaw_deg=-30).drives(2)
    assert story.kinds() == ["look_away"] and not story.alerts()


def test_narrow_eyes_move_the_limit(drive):
    story = drive(usual={"eye_aspect_ratio": 0.15, "shut_logit": -1.0}).drives(5)
    assert not story.drives(4, eye_aspect_ratio=0.12, shut_logit=0.8).drives(5).alerts()
    assert "microsleep" in story.eyes_closed(2).alerts()


def test_a_stored_baseline_holds_what_was_learned(drive):
    learned = drive(usual={"yaw_deg": -51.0}).drives(40).monitor.learned()
    assert learned["eye_aspect_ratio"] == pytest.approx(0.28)
    assert learned["road_yaw_deg"] == pytest.approx(-51, abs=2)
    assert drive(stored=learned).drives(1).monitor.learned() == learned
    assert not drive(stored=learned).drives(10, yaw_deg=-51).alerts()


STORED = st.dictionaries(
    st.sampled_from(
        ["eye_aspect_ratio", "mouth_aspect_ratio", "shut_logit", "road_yaw_deg", "road_pitch_deg"]
    ),
    st.floats(-1, 1) | st.floats(-100, 100) | st.just(nan),
    min_size=4,
)


@settings(max_examples=30)
@given(stored=STORED, logit=st.sampled_from([-6.0, nan]))
def test_no_stored_baseline_blinds_the_monitor_or_makes_it_nag(drive, stored, logit):
    story = drive(10, stored, {"shut_logit": logit}).drives(8)
    assert not story.alerts()
    alerts = story.eyes_closed(2).drives(3).looks_aside(4).alerts()
    assert alerts.keys() == {"microsleep", "distraction"}


def test_a_camera_knocked_on_the_way_is_learned_again(drive):
    story = drive(5).drives(300).looks_aside(60, -35)
    assert story.readings[-1].score == 0 and story.readings[-1].off_road_deg < 5


def test_sinking_lids_do_not_take_the_baseline_with_them(drive):
    story = drive(2, usual={"shut_logit": nan}).drives(60)
    for step in range(60):
        story.drives(30, eye_aspect_ratio=0.28 - 0.002 * step)
    assert story.monitor.baseline.values["eye_aspect_ratio"] > 0.25
    assert "drowsiness" in story.alerts()


@pytest.mark.parametrize(
    ("method", "personal", "updates"),
    [("M0", False, False), ("M1", False, False), ("M2", True, False), ("M3", True, True)],
)
def test_each_method_adds_one_thing(drive, method, personal, updates):
    narrow = {"eye_aspect_ratio": 0.19, "shut_logit": nan}
    story = drive(5, usual=narrow, method=method, timed_causes=False).drives(45)
    assert bool(story.alerts()) != personal
    assert bool(story.monitor.baseline.updates) == updates
    lingers = story.eyes_closed(15).drives(2, eye_aspect_ratio=0.3).readings[-1].score == 1
    assert lingers == (method != "M0")


@pytest.mark.parametrize(("method", "misled"), [("M3", True), ("M4", False)])
def test_only_m4_learns_nothing_from_doubtful_frames(drive, method, misled):
    story = drive(method=method).drives(40).drives(15, quality=0.1, eye_aspect_ratio=0.4)
    assert (story.monitor.baseline.values["eye_aspect_ratio"] > 0.281) == misled
