"""The real models, on the bundled clip's pictures in the ways that cameras spoil them."""

import subprocess
import sys
from math import isnan

import cv2
import numpy as np
import pytest

from clips import ASLEEP_S, picture_at, steady
from rmdd_common.errors import InputError
from rmdd_common.inputs import Frame
from rmdd_face import view
from rmdd_face.branch import FaceBranch
from rmdd_face.measures import NO_DRIVER
from rmdd_face.monitor import EYES_HIDDEN
from rmdd_face.params import FaceParams
from rmdd_face.pupil import pupil_ratio

AWAKE_S, SHUT_S = 3.5, 6.0


def watch(scene, seconds, **params):
    """The readings of `scene(time_s)`, with a sensor's noise."""
    branch, noise = FaceBranch(FaceParams(**params)), np.random.default_rng(0)
    grain = noise.integers(0, 4, (4, *scene(0).shape), np.uint8)
    return [
        branch.update(Frame(time_s, cv2.add(scene(time_s), grain[index % 4])))
        for index, time_s in enumerate(steady(10, seconds).tolist())
    ]


def peak(readings, cause):
    return max(reading.evidence.get(cause, 0) for reading in readings)


def cabin(driver=None, passenger=None):
    """A wide view, with each seat's occupant pasted in."""
    height, width = picture_at(0).shape[:2]
    seats = np.random.default_rng(1).integers(30, 200, (9, 16, 3), np.uint8)
    picture = cv2.resize(seats, (3 * width, height), interpolation=cv2.INTER_NEAREST)
    for left, occupant in ((width // 4, passenger), (3 * width // 2, driver)):
        if occupant is not None:
            picture[:, left : left + width] = occupant
    return picture


@pytest.mark.parametrize(
    "spoil",
    [
        lambda picture: picture // 7,
        lambda picture: cv2.convertScaleAbs(picture, alpha=1.5, beta=30),
        lambda picture: np.dstack([picture[..., 2]] * 3),
        lambda picture: np.ascontiguousarray(picture[:, ::-1]),
        lambda picture: cv2.resize(picture, None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA),
    ],
    ids=["night", "glare", "red_only", "mirrored", "small"],
)
def test_the_closure_is_found_to_a_fifth_of_a_second(spoil):
    readings = watch(lambda time_s: spoil(picture_at(time_s)), 10)
    events = {(e.kind, e.start_s): e.end_s for reading in readings for e in reading.events}
    assert [(kind, start, end) for (kind, start), end in events.items()] == [
        ("eyes_closed", *(pytest.approx(time_s, abs=0.2) for time_s in ASLEEP_S))
    ]


def test_eyes_shut_from_the_first_frame_need_no_baseline():
    assert peak(watch(lambda time_s: picture_at(5 + time_s), 1.7), "microsleep") == 1


def test_a_reading_places_the_head_and_its_outline():
    reading = watch(picture_at, 1)[-1]
    x1, y1, x2, y2 = reading.head_box
    xs, ys = reading.outline[::2], reading.outline[1::2]
    assert 0 <= x1 < min(xs) < max(xs) < x2 <= 1 and 0 <= y1 < min(ys) < max(ys) < y2 <= 1
    assert reading.quality > 0.9 and reading.mouth_aspect_ratio < 0.15


def test_roll_and_yaw_have_the_signs_that_the_message_states():
    height, width = picture_at(0).shape[:2]
    clockwise = cv2.getRotationMatrix2D((width / 2, height / 2), -20, 1)
    upright = watch(lambda _: picture_at(AWAKE_S), 0.3)[-1]
    rolled = watch(lambda _: cv2.warpAffine(picture_at(AWAKE_S), clockwise, (width, height)), 0.3)
    assert rolled[-1].roll_deg - upright.roll_deg == pytest.approx(20, abs=3)
    mirrored = watch(lambda _: np.ascontiguousarray(picture_at(AWAKE_S)[:, ::-1]), 0.3)[-1]
    assert mirrored.yaw_deg == pytest.approx(-upright.yaw_deg, abs=4)


@pytest.mark.parametrize(("side", "asleep"), [("right", 0), ("left", 1)])
def test_the_driver_is_chosen_by_seat(side, asleep):
    scene = cabin(picture_at(AWAKE_S), picture_at(SHUT_S))
    assert peak(watch(lambda _: scene, 2.5, driver_side=side), "microsleep") == asleep


def test_the_passenger_does_not_stand_in_for_a_driver_who_turns_away():
    def scene(time_s):
        driver = picture_at(AWAKE_S)
        if time_s > 1:  # hair where the face was, moving a little
            driver = driver.copy()
            centre = driver.shape[1] // 2 + round(8 * np.sin(3 * time_s)), driver.shape[0] // 2
            cv2.circle(driver, centre, driver.shape[1] * 2 // 5, (30, 30, 40), -1)
        return cabin(driver, picture_at(SHUT_S))

    readings = watch(scene, 12)
    assert readings[-1].evidence["unresponsive"] == 1 and not readings[-1].head_box
    assert peak(readings, "microsleep") == 0


def test_a_seat_that_is_left_is_no_driver_and_no_warning():
    readings = watch(lambda time_s: cabin(picture_at(AWAKE_S) if time_s < 1 else None), 5)
    assert readings[-1].reason == NO_DRIVER and not readings[-1].available
    assert max(reading.score for reading in readings) == 0


@pytest.mark.parametrize(
    ("cover", "reason"),
    [
        (lambda picture: picture * 0, view.DARK),
        (lambda picture: picture * 0 + 140, view.BLOCKED),
        (lambda picture: cv2.blur(picture, (201, 201)), view.BLOCKED),
    ],
    ids=["black", "tape", "thumb"],
)
def test_a_covered_camera_says_so(cover, reason):
    covered = cover(picture_at(0))
    readings = watch(lambda time_s: covered if time_s > 0.5 else picture_at(time_s), 5)
    assert readings[-1].reason == reason and not readings[-1].available
    assert max(reading.score for reading in readings) == 0


def test_a_picture_that_freezes_on_a_blink_is_no_microsleep_and_thaws():
    branch = FaceBranch(FaceParams())
    times_s = steady(10, 9).tolist()
    shown_s = [4 + min(time_s, 0.6) if time_s < 7 else time_s - 7 for time_s in times_s]
    readings = [
        branch.update(Frame(t, picture_at(s))) for t, s in zip(times_s, shown_s, strict=True)
    ]
    assert readings[35].reason == readings[69].reason == view.FROZEN
    assert readings[-1].available and max(reading.score for reading in readings) == 0


def test_sunglasses_hide_the_eyes_and_are_not_sleep():
    picture = picture_at(AWAKE_S).copy()
    outline = np.reshape(watch(lambda _: picture, 0.2)[-1].outline, (-1, 2)) * picture.shape[1::-1]
    for eye in (outline[:5], outline[5:10]):
        width = np.ptp(eye[:, 0])
        axes = round(0.95 * width), round(0.7 * width)
        cv2.ellipse(picture, eye.mean(axis=0).astype(int).tolist(), axes, 0, 0, 360, (25,) * 3, -1)
    last = watch(lambda _: picture, 4)[-1]
    assert last.available and last.reason == EYES_HIDDEN and last.score == 0
    assert isnan(last.eye_closure) and not isnan(last.yaw_deg)


def drawn_eye(ratio, iris_grey, radius=14):
    large = np.full((640, 640), 190, np.uint8)
    cv2.circle(large, (320, 320), 8 * radius, iris_grey, -1)
    cv2.circle(large, (320, 320), round(8 * radius * ratio), 20, -1)
    cv2.circle(large, (335, 345), 10, 255, -1)
    large[:240] = 150
    small = cv2.resize(large, (80, 80), interpolation=cv2.INTER_AREA)
    return small + np.random.default_rng(0).integers(0, 4, small.shape, np.uint8) * (small < 250)


@pytest.mark.parametrize("ratio", [0.28, 0.4, 0.55, 0.7])
def test_the_pupil_is_measured_despite_a_glint_a_lid_and_a_centre_that_is_off(ratio):
    assert pupil_ratio(drawn_eye(ratio, 80), 41.5, 39, 14) == pytest.approx(ratio, abs=0.04)


def test_no_pupil_is_made_up_in_a_dark_iris_or_a_small_eye():
    assert isnan(pupil_ratio(drawn_eye(0.4, 22), 40, 40, 14))
    assert all(isnan(reading.pupil_ratio) for reading in watch(picture_at, 2))


def test_a_task_file_and_landmark_features_find_the_closure_too(shared):
    task = str(shared / "models" / "face_landmarker.task")
    readings = watch(picture_at, 8, landmarker=task, features="landmarks")
    assert peak(readings[:44], "microsleep") == 0 and peak(readings, "sleep") == 1


def test_bad_model_files_get_one_clear_line(tmp_path):
    (tmp_path / "x.task").write_text("text")
    with pytest.raises(InputError, match=r"x\.task: not a Face Landmarker bundle"):
        FaceBranch(FaceParams(landmarker=str(tmp_path / "x.task")))
    eyes, mouth = FaceParams().model_files()[-2:]
    (tmp_path / "eyes.onnx").write_bytes(mouth.read_bytes())
    with pytest.raises(InputError, match="not a model of the eyes"):
        FaceBranch(FaceParams(models=str(tmp_path)))
    newer = eyes.read_bytes().replace(b"rmdd_eyes\x12\x011", b"rmdd_eyes\x12\x012")
    (tmp_path / "eyes.onnx").write_bytes(newer)
    with pytest.raises(InputError, match="format version 2"):
        FaceBranch(FaceParams(models=str(tmp_path)))


def test_the_branch_loads_in_silence_and_without_heavy_libraries():
    code = (
        "import sys; from rmdd_face.branch import *; FaceBranch(FaceParams());"
        "print({'mediapipe', 'matplotlib', 'scipy', 'torch'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("set()\n", "")
