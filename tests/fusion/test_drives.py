"""Stories told to fusion, as the readings of a drive."""

from math import inf, nan

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rmdd_common.causes import EVIDENCE_LEVELS
from rmdd_common.readings import Event, Reading, score_of
from rmdd_common.trip import Trip
from rmdd_fusion.fusion import Fusion
from rmdd_fusion.inbox import Inbox
from rmdd_fusion.params import FusionParams
from rmdd_fusion.replay import fuse, fuse_again

share = st.floats(0, 1)


class Drive:
    def __init__(self, **values):
        self.params = FusionParams(**values)
        self.inbox, self.fusion = Inbox(self.params), Fusion(self.params)
        self.time_s, self.trip, self.windows = 0.0, Trip(), []

    def go(self, seconds, kmh=None, support=None, **branches):
        """A branch is its evidence, a bare score, why it is unavailable, or None (dead)."""
        for _ in range(round(seconds / self.params.window_s)):
            for branch, said in ({"face": {}} | branches).items():
                if said is not None:
                    self.inbox.hold(reading(branch, self.time_s, said, support), self.time_s)
            if kmh is not None:
                self.inbox.hold_speed(kmh / 3.6, self.time_s, self.time_s)
            speed = self.inbox.speed_mps(self.time_s)
            window = self.fusion.window(self.time_s, self.inbox.take(self.time_s), speed)
            self.windows.append(window)
            self.trip.add(window)
            self.time_s += self.params.window_s
        return self

    @property
    def alerts(self):
        return [(alert.cause, alert.time_s) for alert in self.trip.alerts]

    @property
    def causes(self):
        return [alert.cause for alert in self.trip.alerts]

    @property
    def standing(self):
        return [alert.cause for alert in self.windows[-1].alerts]


def reading(branch, time_s, said, support=None):
    if isinstance(said, str):
        return Reading(branch=branch, time_s=time_s, available=False, reason=said)
    if isinstance(said, dict):
        score = score_of(said)
        return Reading(
            branch=branch, time_s=time_s, score=score, evidence=said, support=support or {}
        )
    return Reading(branch=branch, time_s=time_s, score=said)


def test_one_window_is_not_enough_and_two_of_three_are():
    spike, quiet = {"microsleep": 1.0}, {"microsleep": 0.0}
    drive = Drive().go(0.25, face=spike).go(0.5, face=quiet).go(0.25, face=spike)
    assert drive.alerts == []
    assert drive.go(0.25, face=quiet).go(0.25, face=spike).alerts == [("microsleep", 1.25)]


def test_history_clears_when_nothing_is_available():
    spike = {"microsleep": 1.0}
    assert Drive().go(0.25, face=spike).go(0.25, face="dark").go(0.25, face=spike).alerts == []


def test_a_cause_alerts_once_ends_after_a_second_and_can_alert_again():
    drive = Drive().go(3, face={"microsleep": 1.0}).go(0.75).go(1, face={"microsleep": 1.0}).go(1)
    assert drive.causes == drive.standing == ["microsleep"]
    assert drive.go(0.25).standing == []
    drive.go(1, face={"microsleep": 1.0})
    assert len({alert.id for alert in drive.trip.alerts}) == 2


def test_a_standing_alcohol_alert_does_not_hide_sleep():
    drunk = {"alcohol": 1.0}
    drive = Drive().go(5, alcohol=drunk).go(1, alcohol=drunk, face={"sleep": 1.0})
    assert [(a.cause, a.level) for a in drive.trip.alerts] == [
        ("alcohol", "warning"),
        ("sleep", "critical"),
    ]


def test_weak_evidence_from_two_branches_adds_up():
    face, behavior = {"drowsiness": 0.5}, {"phone": 0.5}
    assert Drive().go(3, face=face).go(3, behavior=behavior).causes == []
    assert Drive().go(3, face=face, behavior=behavior).causes == ["combined"]


def test_anger_tips_weak_evidence_over():
    assert Drive().go(3, face={"distraction": 0.5}, voice=1.0).causes == ["distraction"]


def test_a_notice_is_no_part_of_the_overall_risk():
    drive = Drive().go(3, behavior={"smoking": 1.0})
    assert [(a.cause, a.level) for a in drive.trip.alerts] == [("smoking", "notice")]
    assert drive.windows[-1].risk == 0


@given(st.lists(share, min_size=4, max_size=12), st.floats(0.41, 1))
def test_voice_alone_never_alerts(scores, threshold):
    drive = Drive(alert_threshold=threshold)
    for score in scores:
        drive.go(0.5, voice=score)
    assert drive.alerts == []


@given(st.floats(0, 0.299), share)
def test_a_phone_in_a_mount_never_alerts(behavior, confidence):
    drive = Drive(phone_reliability=1.0)
    drive.go(3, behavior={"phone": behavior}, support={"phone": confidence})
    assert drive.alerts == []
    assert drive.windows[-1].risk == pytest.approx(behavior)


def test_a_seen_phone_confirms_doubtful_behaviour_while_it_is_remembered():
    drive = Drive(phone_reliability=0.8).go(2, behavior={"phone": 0.5})
    assert drive.causes == []
    drive.go(0.25, behavior={"phone": 0.5}, support={"phone": 0.9}).go(1, behavior={"phone": 0.5})
    assert drive.causes == ["phone"]
    assert drive.go(2, behavior={"phone": 0.5}).standing == []


def test_the_legacy_rule_lets_a_missing_object_veto_behaviour():
    drive = Drive(rule="legacy", by_cause=False).go(3, behavior={"phone": 1.0})
    assert drive.causes == []
    assert drive.go(1, behavior={"phone": 1.0}, support={"phone": 0.9}).causes == ["combined"]


@pytest.mark.parametrize(
    ("kmh", "evidence", "expected"),
    [
        (50, {"distraction": 1.0}, ["distraction"]),
        (nan, {"distraction": 1.0}, ["distraction"]),
        (15, {"distraction": 1.0, "unresponsive": 1.0}, []),
        (-25, {"distraction": 1.0}, []),
        (15, {"sleep": 1.0, "unresponsive": 1.0}, ["sleep", "unresponsive"]),
        (0, {"sleep": 1.0}, []),
    ],
)
def test_speed_mutes(kmh, evidence, expected):
    assert Drive().go(2, kmh=kmh, face=evidence).causes == expected


def test_standing_still_mutes_all_but_alcohol():
    assert Drive().go(12, kmh=0, face="no driver", alcohol={"alcohol": 1.0}).causes == ["alcohol"]


def test_a_stale_speed_mutes_nothing():
    assert Drive().go(1, kmh=0).go(2, face={"sleep": 1.0}).causes == ["sleep"]


@pytest.mark.parametrize(("said", "why"), [("dark", "dark"), (None, "stopped")])
def test_the_driver_is_told_within_ten_seconds_of_going_blind(said, why):
    drive = Drive().go(2, behavior={}).go(10, face=said)
    [alert] = drive.trip.alerts
    assert (alert.cause, alert.level) == ("monitoring_degraded", "notice")
    assert why in alert.detail
    assert drive.go(2, behavior={}).standing == []


def test_stray_good_frames_do_not_keep_a_blind_monitor_quiet():
    drive = Drive()
    for _ in range(4):
        drive.go(2.25, face="no driver").go(0.25)
    assert drive.causes == ["monitoring_degraded"]


def test_a_silent_cabin_is_fine_but_a_dead_voice_node_is_not():
    drive = Drive().go(20, voice="no speech")
    assert drive.causes == []
    assert drive.go(10).causes == ["monitoring_degraded"]


def test_a_dead_branchs_last_word_does_not_stand_forever():
    assert Drive().go(1, face={"sleep": 1.0}).go(3, face=None).standing == []


@pytest.mark.parametrize(
    ("value", "age_s"), [(nan, 0), (inf, 0), (1.5, 0), (-1, 0), (None, 5), (None, -60)]
)
def test_bad_messages_neither_raise_nor_suppress_an_alert(value, age_s):
    for truth, expected in ((0.0, []), (1.0, ["sleep"])):
        params, trip = FusionParams(), Trip()
        inbox, fusion = Inbox(params), Fusion(params)
        for time_s in (100, 100.25, 100.5, 100.75):
            lie = 1 - truth if value is None else value
            inbox.hold(reading("face", time_s, {"sleep": truth}), time_s)
            inbox.hold(reading("face", time_s - age_s, {"sleep": lie}), time_s)
            inbox.hold_speed(0 if value is None else nan, time_s - age_s, time_s)
            trip.add(fusion.window(time_s, inbox.take(time_s), inbox.speed_mps(time_s)))
        assert [alert.cause for alert in trip.alerts] == expected
        assert inbox.rejected["face"] == 4


def test_an_event_that_ends_between_windows_is_kept_whole():
    events = [(Event("yawn", 0.0, time_s),) for time_s in (0.3, 0.4)]
    readings = [
        Reading(branch="face", time_s=time_s, events=seen)
        for time_s, seen in zip((0.3, 0.4, 0.45), [*events, ()], strict=True)
    ]
    trip = Trip()
    for window in fuse(readings, FusionParams(), lambda: 0.6):
        trip.add(window)
    assert (trip.events, trip.duration_s) == ([Event("yawn", 0.0, 0.4)], 0.6)


said = st.none() | st.just("dark") | st.dictionaries(st.sampled_from(list(EVIDENCE_LEVELS)), share)


@given(st.lists(st.tuples(said, said, share, st.none() | st.floats(-10, 90)), max_size=12))
def test_recorded_windows_fuse_again_to_the_same_alerts(steps):
    drive = Drive()
    for face, behavior, voice, kmh in steps:
        drive.go(0.75, kmh, {"phone": voice}, face=face, behavior=behavior, voice=voice)
    again = list(fuse_again(drive.windows, drive.params, drive.params.window_s))
    assert [(w.risk, w.alerts) for w in again] == [(w.risk, w.alerts) for w in drive.windows]


def test_fusing_again_with_the_papers_windows_misses_a_short_microsleep():
    drive = Drive().go(2).go(0.75, face={"microsleep": 1.0}).go(3)
    assert drive.causes == ["microsleep"]
    slow = list(fuse_again(drive.windows, FusionParams(window_s=1.0), 0.25))
    assert [window.time_s for window in slow] == [0, 1, 2, 3, 4, 5]
    assert not any(window.alerts for window in slow)
