import errno
import os

import numpy as np
import pytest
from rosbags.highlevel import AnyReader

from rmdd_common.errors import InputError
from rmdd_common.inputs import Frame, Sound
from rmdd_common.readings import FaceReading
from rmdd_fusion.params import FusionParams
from rmdd_fusion.replay import fuse
from rmdd_io import automatic_bags
from rmdd_io.bag_reader import Bag
from rmdd_io.bag_writer import BagWriter, finish_bag
from rmdd_io.params import RecorderParams
from rmdd_io.recording import Recording
from rmdd_io.ros.offline_recording import OfflineRecording


def windows(seconds, asleep_s=(30, 32)):
    times_s = np.arange(0, seconds, 0.25).tolist()
    scores = [float(asleep_s[0] <= time_s < asleep_s[1]) for time_s in times_s]
    readings = [
        FaceReading(time_s=time_s, score=score, evidence={"sleep": score})
        for time_s, score in zip(times_s, scores, strict=True)
    ]
    return list(fuse(readings, FusionParams(), lambda: float(seconds)))


def record(folder, seconds=60, close=True, **values):
    """A bag is flushed at every 40th window, which is every 10 s."""
    recording = OfflineRecording(RecorderParams(folder=str(folder), **values))
    for window in windows(seconds):
        recording.add(Frame(window.time_s, np.zeros((16, 16, 3), np.uint8)))
        recording.add(Sound(window.time_s, np.zeros(4000, np.float32), 16000))
        recording.add(window)
    if close:
        recording.close()
    return folder


def by_rosbags(folder):
    """What an independent reader makes of it, with the embedded definitions alone."""
    found = {}
    with AnyReader([folder]) as reader:
        for connection, time_ns, data in reader.messages():
            message = reader.deserialize(data, connection.msgtype)
            found.setdefault(connection.topic, []).append((time_ns * 1e-9, message))
    return found


def test_an_independent_reader_sees_scores_and_no_media(tmp_path):
    found = by_rosbags(record(tmp_path / "bag"))
    assert found.keys() == {"/rmdd/risk", "/rmdd/alert"}
    assert [(m.cause, m.active) for _, m in found["/rmdd/alert"]] == [
        ("sleep", True),
        ("sleep", False),
    ]
    assert (tmp_path / "bag").stat().st_mode & 0o077 == 0


def test_windows_come_back_as_they_went_in(tmp_path):
    assert repr(list(Bag(record(tmp_path / "bag")).windows())) == repr(windows(60))


def test_media_is_kept_ten_seconds_either_side_of_an_alert(tmp_path):
    found = by_rosbags(record(tmp_path / "bag", media="alerts"))
    alert_s = found["/rmdd/alert"][0][0]
    for topic in ("/camera/image_raw/compressed", "/rmdd/audio"):
        offsets_s = [time_s - alert_s for time_s, _ in found[topic]]
        assert (min(offsets_s), max(offsets_s)) == pytest.approx((-10, 10), abs=0.3)


def test_a_bag_that_was_never_closed_opens_in_any_reader(tmp_path):
    folder = record(tmp_path / "bag", seconds=25, close=False)
    assert len(by_rosbags(folder)["/rmdd/risk"]) == 81
    bag = Bag(folder)
    assert (len(list(bag.windows())), bag.notes()) == (81, [])


@pytest.mark.parametrize("zeros", [0, 4096])
def test_a_write_torn_by_a_power_cut_loses_only_itself(tmp_path, zeros):
    folder = record(tmp_path / "bag", seconds=25, close=False)
    [part] = folder.glob("*.mcap")
    part.write_bytes(part.read_bytes()[:-1200] + bytes(zeros))
    bag = Bag(folder)
    assert len(list(bag.windows())) == 41
    assert "cut short" in bag.notes()[0]
    finish_bag(folder)
    assert len(by_rosbags(folder)["/rmdd/risk"]) == 41


def test_a_full_disk_leaves_the_bag_whole_up_to_then(tmp_path, monkeypatch):
    def pwrite(descriptor, data, offset):
        if offset > 0 and len(data) > 100 and len(written) >= 3:
            real(descriptor, data[:60], offset)
            raise OSError(errno.ENOSPC, "No space left on device")
        written.append(offset)
        return real(descriptor, data, offset)

    real, written = os.pwrite, []
    monkeypatch.setattr(os, "pwrite", pwrite)
    with pytest.raises(OSError, match="No space"):
        record(tmp_path / "bag")
    assert len(by_rosbags(tmp_path / "bag")["/rmdd/risk"]) == 41


def test_another_runs_bag_is_never_overwritten(tmp_path):
    folder = record(tmp_path / "bag", run_id="first")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    with pytest.raises(InputError, match="never overwritten"):
        record(folder, run_id="second")
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_restarted_recorder_carries_on_in_the_same_bag(tmp_path):
    record(tmp_path / "bag", seconds=15, close=False, run_id="run")
    bag = Bag(record(tmp_path / "bag", seconds=40, run_id="run"))
    assert [window.index for window in bag.windows()] == list(range(161))


def test_a_bag_from_a_later_format_is_refused(tmp_path):
    BagWriter(tmp_path / "bag", [], 0, {"rmdd_format": "2"}).close()
    with pytest.raises(InputError, match="upgrade"):
        Bag(tmp_path / "bag")


def test_the_size_cap_removes_only_the_oldest_automatic_bags():
    def automatic(name):
        folder = automatic_bags.automatic_folder(name)
        Recording(folder, RecorderParams(run_id=name), 0, automatic=True).bag.close()
        return folder

    oldest, _, renamed, current = map(automatic, ("2", "3", "1", "0-after-a-clock-reset"))
    renamed.rename(renamed.with_name("1-keep"))
    record(oldest.with_name("0-mine"))
    size = sum(path.stat().st_size for path in current.iterdir())
    assert automatic_bags.tidy(2 * size + 100, current)
    left = {folder.name for folder in current.parent.iterdir()}
    assert left == {"0-after-a-clock-reset", "0-mine", "1-keep", "3"}
