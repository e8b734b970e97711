import json
import subprocess
import sys
from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.drives import NO_SOUND_CARD, alert
from rmdd_common.causes import LEVEL_OF
from rmdd_common.inputs import Sound
from rmdd_monitor.alarm.policy import AlarmPolicy
from rmdd_monitor.alarm.tunes import TUNES
from rmdd_monitor.params import AlarmParams


def listen(seconds, *spans, fusion_until_s=np.inf):
    """The tunes as (name, start, end), for alerts given as (cause, from, to)."""
    policy, cues = AlarmPolicy(AlarmParams(), 0.0), []
    for now_s in np.arange(0, seconds, 0.5):
        if now_s <= fusion_until_s:
            for cause, start_s, end_s in spans:
                if now_s in (start_s, end_s):
                    policy.hear_alert(alert(cause, start_s, active=now_s < end_s), now_s)
            policy.hear_state([alert(c, a) for c, a, b in spans if a <= now_s < b], now_s)
        cues.append(policy.cue(now_s))
    runs = [(cue, len(list(run)) / 2) for cue, run in groupby(cues) if cue]
    return [(cue.tune, cue.start_s, cue.start_s + length_s) for cue, length_s in runs]


def test_a_sleeping_driver_hears_a_warning_then_a_siren_until_they_wake():
    heard = listen(20, ("microsleep", 2, 9), ("sleep", 4, 9), ("unresponsive", 7, 9))
    assert heard == [("warning", 2, 4), ("critical", 4, 9)]


@pytest.mark.parametrize("cause", ["drowsiness", "alcohol", "smoking", "monitoring_degraded"])
def test_a_slow_cause_chimes_once_and_then_every_three_minutes(cause):
    heard = listen(400, (cause, 1, 400))
    assert [start_s for _, start_s, _ in heard] == [1, 181, 361]
    assert all(end_s - start_s <= 1.5 for _, start_s, end_s in heard)


def test_a_slow_cause_that_comes_and_goes_does_not_nag():
    heard = listen(50, *[("drowsiness", start_s, start_s + 3) for start_s in range(0, 50, 5)])
    assert [start_s for _, start_s, _ in heard] == [0, 30]


def test_standing_alcohol_hides_no_microsleep_and_a_chime_waits_for_the_warning_to_end():
    heard = listen(20, ("alcohol", 1, 20), ("microsleep", 1.5, 6), ("drinking", 3, 20))
    assert [entry[:2] for entry in heard] == [
        ("warning_chime", 1),
        ("warning", 1.5),
        ("notice_chime", 6),
    ]


def test_when_fusion_dies_its_siren_ends_and_the_driver_is_told():
    heard = listen(200, ("sleep", 2, 200), fusion_until_s=5)
    assert [entry[:2] for entry in heard] == [("critical", 2), ("blind", 8.5), ("blind", 188.5)]


def test_a_fusion_that_never_starts_is_noticed():
    assert [entry[:2] for entry in listen(30, fusion_until_s=-1)] == [("blind", 15.5)]


def test_an_overtaken_heartbeat_neither_stops_an_alert_nor_revives_it():
    policy, sleep = AlarmPolicy(AlarmParams(), 0.0), alert("sleep")
    policy.hear_alert(sleep, 1.0)
    policy.hear_state([], 1.01)
    assert policy.cue(1.01).tune == "critical"
    policy.hear_alert(replace(sleep, active=False), 2.0)
    policy.hear_state([sleep], 2.01)
    assert policy.cue(2.01) is None


def test_the_heartbeat_makes_up_for_missed_messages():
    policy = AlarmPolicy(AlarmParams(), 0.0)
    policy.hear_state([alert("phone"), replace(alert("sleep"), level="unheard of")], 1.0)
    assert policy.cue(1.0).tune == "warning"
    policy.hear_state([], 2.0)
    assert policy.cue(2.0) is None


@given(st.lists(st.tuples(st.sampled_from(list(LEVEL_OF)), st.integers(0, 20), st.integers(1, 9))))
def test_the_siren_sounds_exactly_while_a_critical_alert_stands(drawn):
    spans = {(cause, start_s): start_s + length_s for cause, start_s, length_s in drawn}
    heard = listen(32, *[(*key, end_s) for key, end_s in spans.items()])
    for now_s in range(32):
        due = any(LEVEL_OF[c] == "critical" and a <= now_s < b for (c, a), b in spans.items())
        assert due == any(tune == "critical" and a <= now_s < b for tune, a, b in heard)


@pytest.mark.parametrize("name", ["warning", "critical"])
def test_an_urgent_tune_starts_at_once_and_grows_louder(name):
    opening, loop = TUNES[name].render(16_000)
    assert np.abs(opening[:160]).max() > 0.2
    assert loop.std() > 1.3 * opening[: len(opening) // 3].std()
    assert np.abs(loop).max() <= 1


@pytest.mark.parametrize("name", TUNES)
def test_no_tune_is_heard_as_an_angry_voice_even_unannounced(name):
    from rmdd_voice.branch import VoiceBranch
    from rmdd_voice.params import VoiceParams

    opening, loop = TUNES[name].render(16_000)
    samples = np.resize(np.concatenate([opening, *[loop] * 8]), 5 * 16_000)
    samples += np.random.default_rng(0).normal(0, 0.01, len(samples)).astype(np.float32)
    branch = VoiceBranch(VoiceParams())
    blocks = [Sound(i / 4, block, 16_000) for i, block in enumerate(np.split(samples, 20))]
    readings = [reading for block in blocks for reading in branch.update(block)]
    assert readings
    assert not any(reading.available or reading.events for reading in readings)


PLAY = """
import json, os, sys, time
from rmdd_monitor.alarm.speaker import Speaker
from rmdd_monitor.alarm.tunes import TUNES
config, device, sound = sys.argv[1:]
speaker = Speaker("", 0.5)
speaker.play(TUNES["warning"])
said = [speaker.trouble]
open(config, "w").write(device)
speaker.play(TUNES["warning"])
while speaker.playing and os.path.getsize(sound) < 2_000_000:
    time.sleep(0.001)
speaker.stop()
print(json.dumps([*said, speaker.trouble, speaker.playing]))
"""


def test_a_loudspeaker_that_is_plugged_in_late_plays_the_tune(tmp_path, monkeypatch):
    """Through the real PortAudio and ALSA, to a device that is a file."""
    config, sound = tmp_path / "asound.conf", tmp_path / "sound.raw"
    config.write_text(NO_SOUND_CARD)
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(config))
    device = f'pcm.default {{ type file; slave.pcm {{ type null }}; file "{sound}"; format raw }}'
    command = [sys.executable, "-c", PLAY, config, device, sound]
    before, after, playing = json.loads(subprocess.check_output(command, timeout=60))
    if "PortAudio is missing" in before:
        pytest.skip("needs libportaudio2")
    assert "no loudspeaker" in before
    assert (after, playing) == ("", False)
    opening, loop = TUNES["warning"].render(44_100)
    expected = 0.5 * np.concatenate([opening, loop, loop])
    played = np.trim_zeros(np.fromfile(sound, np.float32, 500_000), "f")
    assert played[: len(expected) - 1] == pytest.approx(expected[1:], abs=1e-4)
