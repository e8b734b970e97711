import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rmdd_common.readings import BehaviorReading, Detection, score_of
from rmdd_common.trip import Trip
from rmdd_fusion.params import FusionParams
from rmdd_fusion.replay import fuse
from rmdd_vision.evidence import Evidence
from rmdd_vision.labels import BEHAVIORS
from rmdd_vision.params import VisionParams
from rmdd_vision.verdict import Verdict

PHONE = (Detection("phone", 0.99, (0, 0, 9, 9)),)


def verdict(label, objects=()):
    if label is None:
        return Verdict("no driver is in view")
    return Verdict(scores=dict.fromkeys(BEHAVIORS, 0.01) | {label: 0.9}, objects=objects)


def drive(label_at, seconds=12, rate_hz=4.1, objects=(), **values):
    evidence, readings = Evidence(VisionParams(**values)), []
    for time_s in np.arange(0, seconds, 1 / rate_hz):
        seen = verdict(label_at(time_s), objects)
        causes, events = evidence.update(time_s, seen)
        readings.append(
            BehaviorReading(
                time_s=time_s,
                score=score_of(causes),
                evidence=causes,
                support=seen.object_scores,
                events=events,
            )
        )
    trip = Trip()
    for window in fuse(readings, FusionParams(expect_face=False), lambda: seconds):
        trip.add(window)
    return readings, trip.alerts


def between(label, start_s, end_s):
    return lambda time_s: label if start_s <= time_s < end_s else "safe"


@pytest.mark.parametrize("rate_hz", [2, 4.1, 15, 30])
def test_a_call_is_warned_after_about_two_seconds_at_any_rate(rate_hz):
    readings, alerts = drive(between("calling_left", 1, 4.5), rate_hz=rate_hz, objects=PHONE)
    assert [(alert.cause, alert.level) for alert in alerts] == [("phone", "warning")]
    assert 2.9 <= alerts[0].time_s <= 4.0
    event = [event for reading in readings for event in reading.events][-1]
    assert (event.kind, event.start_s) == ("phone", pytest.approx(1, abs=0.3))
    assert event.end_s == pytest.approx(4.3, abs=0.35)
    assert readings[-1].score == 0


@pytest.mark.parametrize(
    ("label", "kind", "expected"),
    [
        ("drinking", "drinking", [("drinking", "notice")]),
        ("smoking", "smoking", [("smoking", "notice")]),
        ("reaching_behind", "reaching_behind", [("distraction", "warning")]),
        ("texting_right", "phone", [("phone", "warning")]),
        ("radio", "radio", []),
        ("talking_to_passenger", "talking_to_passenger", []),
        ("grooming", None, []),
    ],
)
def test_each_behaviour_has_its_event_and_alert(label, kind, expected):
    readings, alerts = drive(between(label, 1, 8))
    assert [(alert.cause, alert.level) for alert in alerts] == expected
    assert {event.kind for reading in readings for event in reading.events} == {kind} - {None}


def test_an_object_alone_never_alerts():
    readings, alerts = drive(lambda _: "safe", objects=PHONE)
    assert not alerts and not any(reading.events for reading in readings)


def test_brief_or_flickering_sightings_add_up_to_nothing():
    assert not drive(between("calling_left", 1, 2.4), objects=PHONE)[1]
    flicker = drive(lambda t: "calling_left" if t % 0.5 < 0.25 else "safe", 60, 4, PHONE)
    assert not flicker[1]


def test_a_lost_frame_does_not_split_a_call():
    readings, alerts = drive(lambda t: None if 3 < t < 3.3 else "calling_left", seconds=8)
    assert len(alerts) == 1
    assert {event.start_s for reading in readings for event in reading.events} == {0}


def test_a_stalled_camera_is_not_time_on_the_phone():
    evidence = Evidence(VisionParams())
    evidence.update(0, verdict("calling_left"))
    causes, events = evidence.update(5, verdict("calling_left"))
    assert causes["phone"] == 0 and not events


def test_untimed_evidence_is_the_probability():
    readings, _ = drive(lambda _: "texting_left", timed=False)
    assert readings[0].evidence["phone"] == pytest.approx(0.93)


@given(st.lists(st.sampled_from([None, "safe", *["calling_left"] * 4]), min_size=1, max_size=50))
def test_evidence_needs_time_seen_and_events_only_grow(labels):
    readings, _ = drive(lambda t: labels[round(4 * t)], len(labels) / 4, 4)
    ends = {}
    for index, reading in enumerate(readings):
        assert 0 <= reading.score <= 1
        assert not reading.score or labels[: index + 1].count("calling_left") / 4 > 1.65
        for event in reading.events:
            assert ends.get(event.start_s, event.start_s) <= event.end_s <= reading.time_s
            ends[event.start_s] = event.end_s
