import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import resample_poly

from rmdd_common.inputs import Sound
from rmdd_io.media import read_samples
from rmdd_monitor.alarm.tunes import TUNES
from rmdd_voice.branch import ALARM_SOUNDING, VoiceBranch
from rmdd_voice.noise import excerpt, mix
from rmdd_voice.params import VoiceParams
from rmdd_voice.windows import CLIPPED, NO_SPEECH, Windows

RATE_HZ = 16_000


def silence(seconds):
    return np.zeros(round(seconds * RATE_HZ), np.float32)


def hear(*parts, rate_hz=RATE_HZ, branch=None, start_s=0.0):
    branch, samples = branch or VoiceBranch(VoiceParams()), np.concatenate(parts)
    block = rate_hz // 4
    return [
        reading
        for at in range(0, len(samples), block)
        for reading in branch.update(
            Sound(start_s + at / rate_hz, samples[at : at + block], rate_hz)
        )
    ]


def events(readings):
    return list({event.start_s: event for r in readings for event in r.events}.values())


def mean_score(readings):
    return np.mean([reading.score for reading in readings if reading.available])


def test_an_outburst_is_one_event_that_spans_its_speech(angry):
    readings = hear(silence(3), angry, silence(3))
    (event,) = events(readings)
    assert event.kind == "anger"
    assert event.start_s == pytest.approx(3, abs=0.5)
    assert event.end_s == pytest.approx(3 + len(angry) / RATE_HZ, abs=0.7)
    assert readings[0].reason == readings[-1].reason == NO_SPEECH
    assert np.diff([reading.time_s for reading in readings]) == pytest.approx(0.5)


def test_outbursts_far_apart_are_two_events(angry):
    assert len(events(hear(angry, silence(5), angry))) == 2


def test_calm_speech_is_available_and_no_event(calm):
    readings = hear(calm)
    assert all(reading.available for reading in readings[1:])
    assert mean_score(readings) < 0.2 and not events(readings)


def test_calm_speech_is_judged_once_a_second_and_anger_after_it_in_time(calm, angry):
    readings = hear(calm, angry)
    calm_s = len(calm) / RATE_HZ
    steps_s = np.diff([r.time_s for r in readings if r.available and r.time_s <= calm_s])
    assert len(steps_s) and steps_s == pytest.approx(1)
    assert next(r.time_s for r in readings if r.score >= 0.5) < calm_s + 2.5


def test_anger_is_heard_over_a_car_as_loud_as_the_voice(angry, calm, noise):
    car = read_samples(noise / "car" / "electric_car_driving_a.opus")
    rng = np.random.default_rng(0)
    loud, quiet = (hear(mix(voice, excerpt(car, len(voice), rng), 0)) for voice in (angry, calm))
    assert events(loud) and not events(quiet)


@pytest.mark.parametrize("rate_hz", [22_050, 48_000])
def test_any_sample_rate_gives_the_same_anger(angry, rate_hz):
    resampled = resample_poly(angry, rate_hz, RATE_HZ).astype(np.float32)
    assert mean_score(hear(resampled, rate_hz=rate_hz)) == pytest.approx(
        mean_score(hear(angry)), abs=0.05
    )


def test_the_microphones_gain_is_no_emotion(angry):
    assert mean_score(hear(angry / 100)) == pytest.approx(mean_score(hear(angry)), abs=0.05)


def test_a_scream_that_silero_misses_is_heard(speech):
    readings = hear(read_samples(speech / "ravdess" / "03-01-05-02-02-01-18.opus"), silence(1))
    assert events(readings)


@pytest.mark.parametrize("name", ["car/electric_car_driving_b", "music/vibe_ace"])
def test_noise_and_music_pass_only_the_papers_gate(noise, name):
    samples = read_samples(noise / f"{name}.opus")[: 15 * RATE_HZ]
    assert np.mean([reading.available for reading in hear(samples)]) <= 0.05
    windows = Windows(VoiceParams(detector="energy")).of_recording([2 * samples])
    assert np.mean([window.reason != NO_SPEECH for window in windows]) > 0.5


def test_an_overdriven_microphone_is_unavailable(calm):
    assert {reading.reason for reading in hear(np.clip(30 * calm, -1, 1))[1:]} == {CLIPPED}


@pytest.mark.parametrize("name", TUNES)
def test_a_recorded_alarm_is_no_voice(name):
    opening, loop = TUNES[name].render(RATE_HZ)
    readings = hear(silence(1), opening, loop, loop, loop, silence(1))
    assert not any(reading.available for reading in readings)


def test_nothing_heard_while_the_alarm_sounds_counts_then_or_later(angry):
    branch, length_s = VoiceBranch(VoiceParams()), len(angry) / RATE_HZ
    branch.hear_alarm(0.0, True)
    assert {reading.reason for reading in hear(angry, branch=branch)} == {ALARM_SOUNDING}
    branch.hear_alarm(length_s, False)
    after = hear(silence(2), angry, branch=branch, start_s=length_s)
    assert min(r.time_s for r in after if r.available) > length_s + 2 and events(after)


def test_speech_before_a_gap_is_forgotten(angry):
    branch = VoiceBranch(VoiceParams())
    assert hear(angry, branch=branch)[-1].available
    later = hear(silence(1), branch=branch, start_s=100)
    assert [(r.time_s, r.available) for r in later] == [(100.5, False), (101, False)]


def test_empty_blocks_and_samples_that_are_no_numbers_are_silence():
    branch = VoiceBranch(VoiceParams())
    assert branch.update(Sound(0, silence(0), 48_000)) == []
    assert {reading.reason for reading in hear(silence(2) * np.nan, branch=branch)} == {NO_SPEECH}


@given(st.lists(st.integers(0, 3 * RATE_HZ), max_size=8), st.floats(0.25, 2))
def test_windows_do_not_depend_on_how_the_stream_is_cut(cuts, hop_s):
    samples = np.random.default_rng(0).normal(0, 0.1, 3 * RATE_HZ).astype(np.float32)
    samples[RATE_HZ : 2 * RATE_HZ] = 0
    windows = Windows(VoiceParams(detector="energy", hop_s=hop_s))
    whole = list(windows.of_recording([samples]))
    pieces = list(windows.of_recording(np.split(samples, sorted(cuts))))
    for one, other in zip(whole, pieces, strict=True):
        assert np.array_equal(one.samples, other.samples)
        assert (one.speech_share, one.end_s) == pytest.approx((other.speech_share, other.end_s))


@given(st.floats(-10, 30))
def test_mixing_gives_the_ratio_asked_for(snr_db):
    voice, hiss = np.random.default_rng(0).normal(0, 0.01, (2, 1000)).astype(np.float32)
    added = mix(voice, hiss, snr_db) - voice
    assert 20 * np.log10(voice.std() / added.std()) == pytest.approx(snr_db, abs=0.01)
