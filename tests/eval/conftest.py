import wave
from functools import partial

import numpy as np
import pytest

from rmdd_common.readings import Reading, score_of
from rmdd_common.settings import Settings
from rmdd_eval.fusion.perceived import Perceived, Summary, entry_of, perception_key
from rmdd_eval.recordings import content_hash


def _random_readings(rng, seconds=6.0, b=0, f=0, v=0):
    """Evidence near the thresholds, with notices, bare scores, gaps and unavailable branches."""
    causes = {
        "face": {"microsleep": f, "distraction": 0},
        "behavior": {"phone": b, "distraction": 0, "smoking": 2},
        "voice": {},
        "alcohol": {"alcohol": -1},
    }
    present = {branch for branch in causes if rng.random() < 0.8}
    strength = rng.uniform(0.5, 1.2)
    readings = []
    for time_s in np.sort(rng.uniform(0, seconds, int(seconds * 10))).tolist():
        branch = str(rng.choice(list(causes)))
        if branch not in present:
            continue
        evidence = {
            cause: min(round(rng.uniform(0, 0.3 + 0.35 * staged + 0.1) * strength, 2), 1.0)
            for cause, staged in causes[branch].items()
        }
        bare = rng.uniform(0, 0.5 + 0.5 * v) if branch == "voice" or rng.random() < 0.03 else 0
        readings.append(
            Reading(
                branch=branch,
                time_s=time_s,
                available=rng.random() < 0.75,
                score=max(score_of(evidence), bare),
                evidence=evidence,
                support={"phone": rng.uniform(0, 0.5 + 0.5 * b), "smoking": rng.random()},
            )
        )
    return readings


@pytest.fixture(scope="session")
def random_readings():
    return _random_readings


@pytest.fixture
def cached_clip(tmp_path):
    """Makes a stand-in recording, and puts the given readings in the cache as its own."""
    key = perception_key(Settings())

    def make(name, readings, seconds=6.0, calibrates=False):
        with wave.open(str(tmp_path / name), "wb") as file:
            file.setparams((1, 2, 16_000, 0, "NONE", ""))
            file.writeframes(name.encode() * 20)
        content = content_hash(tmp_path / name)
        entry = entry_of(content, key, {}, calibrates)
        return Perceived.save(entry, readings, partial(Summary, content, seconds))

    return make
