from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rmdd_common.timeline import Timeline
from rmdd_common.timing import RateLimit, Stretch

WALL_S, STEADY_S = 1.8e9, 500.0


def play(stamp_of, wall_of=lambda t: WALL_S + t):
    """Ten seconds at 10 Hz, each frame arriving 20 ms after its capture."""
    timeline = Timeline()
    captures = [k / 10 for k in range(100)]
    placed = [timeline.place(stamp_of(t), wall_of(t) + 0.02, STEADY_S + t + 0.02) for t in captures]
    errors = [abs(p - STEADY_S - t) for p, t in zip(placed, captures, strict=True) if p is not None]
    assert max(errors) < 0.03
    return timeline


def test_a_local_cameras_stamps_are_trusted():
    timeline = play(lambda t: WALL_S + t)
    assert (timeline.offset_s, timeline.skipped) == (0, 0)


@given(st.floats(0.5, 1e9) | st.floats(-1e8, -0.5))
def test_an_offset_camera_is_placed_by_arrival_and_its_offset_reported(offset_s):
    assert play(lambda t: WALL_S + t - offset_s).offset_s == pytest.approx(offset_s, abs=0.03)


def test_zero_stamps_lose_no_frame():
    assert play(lambda t: 0.0).skipped == 0


@pytest.mark.parametrize("step_s", [3600 * 24 * 365, 5, -5, -3600])
def test_a_step_of_the_wall_clock_is_not_a_step_in_time(step_s):
    def wall(t):
        return WALL_S + t + step_s * (t >= 5)

    assert play(wall, wall).skipped == 0


def test_repeated_and_backward_stamps_are_skipped_and_counted():
    assert play(lambda t: WALL_S + {3.0: 2.9, 6.0: 5.5}.get(t, t)).skipped == 2


def test_a_stamp_that_never_changes_blinds_for_a_second_at_most():
    assert play(lambda t: WALL_S).skipped <= 10


@given(st.lists(st.floats(0, 2e9), max_size=30))
def test_time_always_advances(stamps):
    timeline = Timeline()
    placed = [timeline.place(s, WALL_S + k / 30, STEADY_S + k / 30) for k, s in enumerate(stamps)]
    assert all(a < b for a, b in pairwise(p for p in placed if p is not None))


@pytest.mark.parametrize("fps", [10, 15, 20, 24, 25, 29.97, 60])
def test_thinning_meets_the_rate_and_a_second_pass_drops_nothing(fps):
    first, second = RateLimit(15.5), RateLimit(15.5)
    kept = [k / fps for k in range(round(60 * fps)) if first.admits(k / fps)]
    assert len(kept) / 60 == pytest.approx(min(fps, 15.5), abs=0.05)
    assert sum(map(second.admits, kept)) >= len(kept) - 1


def test_a_stretch_bridges_short_lapses_only():
    stretch = Stretch(gap_s=0.25)
    for step, holds in enumerate("1110111"):
        stretch.update(step / 10, holds == "1")
    assert stretch.duration_s == pytest.approx(0.6)
    stretch.update(0.9, False)
    assert stretch.events("yawn", 0) == ()
