import pytest

from rmdd_common.errors import InputError
from rmdd_common.readings import Event
from rmdd_common.windows import Alert
from rmdd_eval.event_scoring import score_clip, summary
from rmdd_eval.events import labels_beside, read_labels


def warning(time_s, level="warning"):
    return Alert(id=str(time_s), time_s=time_s, cause="microsleep", level=level)


def span(kind, seconds, start_s=10.1):
    return Event(kind, start_s, start_s + seconds)


@pytest.mark.parametrize(
    ("kind", "least_s"), [("eyes_closed", 1), ("yawn", 2), ("look_away", 2.5), ("phone", 2)]
)
def test_a_span_counts_from_its_kinds_length(kind, least_s):
    assert len(score_clip([span(kind, least_s)], [], []).spans) == 1
    assert score_clip([span(kind, least_s - 0.1)], [], []).spans == []


def test_eyes_closed_in_a_yawn_neither_count_nor_need_a_warning():
    spans = score_clip([span("yawn", 3), span("eyes_closed", 4, 11)], [], []).spans
    assert [(s.label.kind, s.due) for s in spans] == [("yawn", False)]


@pytest.mark.parametrize(
    ("event", "found"),
    [
        (Event("phone", 8, 9.2), True),
        (Event("phone", 8, 9.0), False),
        (Event("phone", 13.0, 15), True),
        (Event("phone", 13.2, 15), False),
        (Event("yawn", 10, 12), False),
    ],
)
def test_an_event_of_its_kind_within_a_second_finds_a_span(event, found):
    assert score_clip([span("phone", 2)], [event], []).spans[0].found is found


@pytest.mark.parametrize(
    ("kind", "within_s"), [("eyes_closed", 2), ("phone", 3.5), ("look_away", 4)]
)
def test_a_long_span_needs_a_warning_in_time(kind, within_s):
    def scored(*alerts, seconds=within_s):
        return score_clip([span(kind, seconds, 10)], [], alerts).spans[0]

    assert scored(warning(10.5 + within_s)).in_time
    assert scored(warning(9.5, "critical")).in_time
    late = scored(warning(10.75 + within_s))
    assert late.due and not late.in_time and late.delay_s == within_s + 0.75
    assert not scored(warning(11, "notice")).in_time
    assert not scored(warning(9.25)).in_time
    assert not scored(seconds=within_s - 0.1).due


@pytest.mark.parametrize(
    ("kind", "least_s"), [("eyes_closed", 0.75), ("phone", 1), ("look_away", 2), ("face_hidden", 2)]
)
def test_a_warning_is_excused_only_around_a_long_enough_span(kind, least_s):
    alerts = [warning(time_s) for time_s in (9.25, 9.5, 13 + least_s, 13.25 + least_s)]
    assert score_clip([span(kind, least_s, 10)], [], alerts).false_warnings == alerts[::3]
    assert score_clip([span(kind, least_s - 0.05, 10)], [], alerts).false_warnings == alerts


def test_doubt_and_a_second_yawn_excuse_a_warning_and_notices_are_never_false():
    labels = [
        span("yawn", 3, 30),
        span("yawn", 3, 10),
        span("unsure", 0.1, 50),
        span("blink", 1, 70),
    ]
    alerts = [warning(11), warning(31), warning(51), warning(70), warning(90, "notice")]
    assert [a.time_s for a in score_clip(labels, [], alerts).false_warnings] == [11, 70]


def test_the_summary_pools_clips():
    caught = score_clip([span("phone", 5, 10)], [span("phone", 4)], [warning(12), warning(100)])
    missed = score_clip([span("eyes_closed", 3)], [], [])
    result = summary([caught, missed], 1800)
    assert (result["recall"], result["mean_delay_s"]) == (0.5, 2)
    assert (result["warned_in_time"], result["due_warnings"]) == (1, 2)
    assert result["false_warnings_per_hour"] == 2
    assert result["kinds"]["yawn"]["recall"] is None
    assert missed.faults() == [
        "missed eyes_closed at 10.1 s",
        "no warning in time for eyes_closed at 10.1 s",
    ]


def test_labels_are_read_as_a_spreadsheet_saves_them(tmp_path):
    table = tmp_path / "events.csv"
    table.write_text("Path;Kind;Start (s);End (s)\r\nsub\\a.mp4;Phone;1,5;4\r\n")
    assert read_labels(table) == {tmp_path.resolve() / "sub/a.mp4": [Event("phone", 1.5, 4)]}
    with pytest.raises(InputError, match="none of the manifest's clips"):
        labels_beside(tmp_path, None, [tmp_path / "b.mp4"])
    table.write_text("path,kind,start_s,end_s\na.mp4,phone,4,1\n")
    with pytest.raises(InputError, match=r"a\.mp4"):
        read_labels(table)
