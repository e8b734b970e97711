from itertools import pairwise

import cv2
import numpy as np
import pytest

from clips import picture_at
from rmdd_common.digest import sha256_of
from rmdd_common.inputs import Frame
from rmdd_common.readings import FaceReading
from rmdd_io.media import read_frames
from rmdd_vision.branch import VisionBranch
from rmdd_vision.cabin_net import CabinNet
from rmdd_vision.datasets import read_samples
from rmdd_vision.evaluation import behavior_figures, judge_all, object_figures
from rmdd_vision.labels import mirrored
from rmdd_vision.model_format import SHIPPED
from rmdd_vision.params import VisionParams
from rmdd_vision.verdict import Hints

TEST_DRIVERS = ("p024", "p041", "p042", "p052")


def watch(frames, head_box=()):
    branch = VisionBranch(VisionParams())
    return [branch.update(f, FaceReading(time_s=f.time_s, head_box=head_box)) for f in frames]


@pytest.fixture
def clip(shared):
    return lambda name: list(read_frames(shared / f"data/clips/{name}.mp4", 4.1))


def test_the_card_describes_the_shipped_file(request):
    assert SHIPPED.stat().st_size < 25e6
    assert sha256_of(SHIPPED) in (request.config.rootpath / "docs/models/cabin.md").read_text()


@pytest.mark.parametrize(
    "picture",
    [
        np.full((480, 640), 200),
        np.random.default_rng(0).integers(0, 256, (480, 640)),
        np.tile(np.linspace(0, 255, 640), (480, 1)),
        (np.indices((480, 640)) // 40).sum(axis=0) % 2 * 255,
        np.eye(2) * 255,
    ],
    ids=["blank", "noise", "ramp", "chequers", "tiny"],
)
def test_what_is_no_cab_is_unavailable(picture):
    (reading,) = watch([Frame(0, cv2.cvtColor(picture.astype(np.uint8), cv2.COLOR_GRAY2BGR))])
    assert not reading.available and reading.reason and not reading.evidence


def test_a_safe_driver_costs_one_glance_a_frame(monkeypatch):
    crops, glance = [], CabinNet.glance
    monkeypatch.setattr(
        CabinNet, "glance", lambda net, grey, crop: crops.append(crop) or glance(net, grey, crop)
    )
    readings = watch(Frame(time_s, picture_at(time_s)) for time_s in np.arange(0, 4, 0.25))
    assert {reading.label for reading in readings} == {"safe"}
    assert len(crops) == len(readings) + 1
    assert all(one.width != other.width for one, other in pairwise(crops[2:]))


@pytest.mark.parametrize("safe_frames", [4, 5])
def test_taking_turns_sees_a_call_at_most_one_frame_late(clip, observer, safe_frames):
    frames = clip("cabin_phone_call_dark")
    pictures = [frames[0].image] * safe_frames + [frames[-5].image] * 2
    labels = [observer.judge(p, Hints(follows=bool(i))).label for i, p in enumerate(pictures)]
    assert labels[safe_frames - 1] == "safe"
    assert labels[-1] == observer.judge(pictures[-1]).label != "safe"


def test_a_phone_in_a_mount_never_alerts():
    def mounted(time_s):
        picture = picture_at(time_s)
        height, width = picture.shape[:2]
        cab = np.hstack([picture, np.full_like(picture, 120)])
        phone = cab[height // 2 :, width + 20 :][: width // 2, : width // 4]
        phone[:], phone[8:-8, 5:-5] = 15, 230
        return Frame(time_s, cab)

    readings = watch(map(mounted, np.arange(0, 4, 0.25)))
    assert all(reading.available and not reading.score for reading in readings)


@pytest.mark.parametrize("name", ["cabin_phone_call_dark", "dipa_phoning_04"])
@pytest.mark.parametrize("flip", [1, -1], ids=["left-hand drive", "right-hand drive"])
def test_a_call_is_seen_in_time(clip, name, flip):
    start_s = 4.2 if name.startswith("cabin") else 0.0
    readings = watch(Frame(f.time_s, f.image[:, ::flip].copy()) for f in clip(name))
    alarming = [reading.time_s - start_s for reading in readings if reading.score >= 0.65]
    assert alarming and 1.5 <= alarming[0] <= 3.0


@pytest.mark.parametrize(
    "name", ["cabin_yawn_hand_over_mouth", "cabin_yawn_wide", "incluit_driver_actions1"]
)
def test_a_hand_on_the_face_a_yawn_or_a_new_view_gives_no_evidence(clip, name):
    assert not any(any(reading.evidence.values()) for reading in watch(clip(name)))


def test_only_the_call_of_the_head_that_the_face_branch_names_counts(clip):
    pairs = zip(clip("dipa_phoning_04"), clip("dipa_eye_closed_03"), strict=False)
    frames = [Frame(one.time_s, np.hstack([one.image, other.image])) for one, other in pairs]
    assert max(reading.score for reading in watch(frames, (0.23, 0.22, 0.36, 0.43))) == 1
    assert max(reading.score for reading in watch(frames, (0.73, 0.22, 0.86, 0.43))) == 0


def test_unseen_drivers_from_either_side(shared, observer):
    samples = [s for s in read_samples([shared / "data/statefarm"]) if s.subject in TEST_DRIVERS]
    cases = judge_all(samples[::4], observer)
    assert behavior_figures(cases)["top1"] >= 0.85
    assert object_figures(cases)["classes"]["phone"]["rho"] >= 0.6
    for case in cases[::10]:
        verdict = observer.judge(next(case.sample.pictures())[:, ::-1].copy())
        assert verdict.label == mirrored(case.verdict.label)
