import wave

import av
import numpy as np
import pytest

from clips import picture_at, steady, write_video
from rmdd_common.errors import InputError
from rmdd_io.media import Media, read_frames, read_samples
from rmdd_io.params import PlayerParams
from rmdd_io.playlist import Playlist, due_s


def read_all(path):
    with Media(path) as media:
        return [frame.time_s for frame in media.read(100, sound=False)], media.notes()


def test_a_whole_file_has_its_own_times_and_no_notes(tmp_path):
    times_s = np.cumsum([0, *np.random.default_rng(0).uniform(0.02, 0.2, 20)])
    read_s, notes = read_all(write_video(tmp_path / "uneven.mkv", times_s))
    assert read_s == pytest.approx(times_s, abs=1e-3)
    assert notes == []


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_phones_rotation_tag_sets_the_picture_upright(tmp_path, turns):
    path = write_video(
        tmp_path / "phone.mp4", steady(10, 0.3), lambda p: np.rot90(p, -turns), 90 * turns
    )
    assert np.abs(next(read_frames(path, 15)).image.astype(int) - picture_at(0)).mean() < 5


def test_a_file_cut_short_is_read_as_far_as_it_goes(tmp_path):
    path = write_video(tmp_path / "cut.mp4", steady(20, 6), movflags="faststart")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    times_s, notes = read_all(path)
    assert 2 < times_s[-1] < 4
    assert "cut short" in notes[0]


@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
def test_sound_that_outlasts_the_picture_is_played_and_is_no_damage(tmp_path, suffix):
    silent, path = write_video(tmp_path / "silent.mp4", steady(10, 1)), tmp_path / f"trip{suffix}"
    with av.open(silent) as picture, av.open(path, "w") as trip:
        video = trip.add_stream_from_template(picture.streams.video[0])
        audio = trip.add_stream("aac", rate=16000, layout="mono")
        for packet in (packet for packet in picture.demux() if packet.size):
            packet.stream = video
            trip.mux(packet)
        sound = av.AudioFrame.from_ndarray(np.zeros((1, 64000), np.float32), "fltp", "mono")
        sound.rate, sound.pts = 16000, 0
        trip.mux([*audio.encode(sound), *audio.encode()])
    for spelling in (str(path), f"{tmp_path}/./{path.name}"):
        playlist = Playlist(PlayerParams(video=str(path), audio=spelling))
        assert max(map(due_s, playlist)) == pytest.approx(4, abs=0.2)
        assert playlist.notes == []
    with_other_sound = Playlist(PlayerParams(video=str(silent), audio=str(path)))
    assert max(map(due_s, with_other_sound)) <= 1


def test_damaged_first_frames_are_skipped_and_the_rest_keep_their_times(tmp_path):
    path = write_video(tmp_path / "damaged.mp4", steady(20, 4))
    data = bytearray(path.read_bytes())
    start = data.index(b"mdat") + 4
    data[start : start + 3000] = bytes(3000)
    path.write_bytes(data)
    times_s, notes = read_all(path)
    assert times_s[0] > 0
    assert times_s[-1] == pytest.approx(3.95)
    assert "damaged" in notes[0]


def test_a_dashcams_joined_files_play_one_after_the_other(tmp_path):
    part = write_video(tmp_path / "part.ts", steady(10, 3)).read_bytes()
    (tmp_path / "joined.ts").write_bytes(part + part)
    assert read_all(tmp_path / "joined.ts")[0] == pytest.approx(steady(10, 6), abs=0.02)


@pytest.mark.parametrize(("rate_hz", "channels"), [(8000, 1), (44100, 2), (48000, 1)])
def test_sound_of_any_rate_and_width_keeps_its_length_and_level(tmp_path, rate_hz, channels):
    tone = 0.5 * np.sin(2 * np.pi * 440 * np.arange(rate_hz) / rate_hz)
    with wave.open(str(tmp_path / "tone.wav"), "wb") as file:
        file.setparams((channels, 2, rate_hz, 0, "NONE", ""))
        file.writeframes(np.repeat(tone * 32767, channels).astype("<i2").tobytes())
    samples = read_samples(tmp_path / "tone.wav")
    assert len(samples) == 16000
    assert samples.std() == pytest.approx(tone.std(), rel=0.02)


def test_a_playlist_cannot_make_the_reader_fetch(tmp_path):
    path = tmp_path / "trip.m3u8"
    path.write_text(
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nhttp://127.0.0.1:9/a.ts\n#EXT-X-ENDLIST\n"
    )
    with pytest.raises(InputError, match="not readable"):
        Media(path)


def test_an_oversized_picture_is_refused_before_it_is_decoded(tmp_path):
    (tmp_path / "huge.y4m").write_bytes(b"YUV4MPEG2 W12000 H12000 F25:1 C420jpeg\nFRAME\n")
    with pytest.raises(InputError, match="limit"):
        Media(tmp_path / "huge.y4m")
