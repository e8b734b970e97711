import json
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from clips import steady, write_video
from live import wait_for
from rmdd_bringup.offline import Job, analyze
from rmdd_cli.main import main
from rmdd_common.errors import InputError
from rmdd_common.settings import Settings
from rmdd_eval import cluster
from rmdd_eval.fleet import _analyze, analyze_fleet
from rmdd_eval.recordings import find_recordings
from rmdd_eval.workers import DIED, Failure, run_locally

FACE_ONLY = Settings({"graph": {"without": ["vision", "voice"]}})
WITHOUT = ("--without", "vision", "--without", "voice")


def test_recordings_are_found_at_any_depth_and_a_bag_is_one(tmp_path):
    for name in (
        *("a/DRIVE.MP4", "a/notes.txt", "a/._DRIVE.MP4", ".trash/old.mp4", "b/c/talk.wav"),
        *("bag/metadata.yaml", "bag/x.mcap", "cut/t_0.db3", "cut/t_1.db3"),
        *("loose/van_1.mcap", "loose/van_2.mcap"),
    ):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "b/loop").symlink_to(tmp_path)
    assert [str(path.relative_to(tmp_path)) for path in find_recordings(tmp_path)] == [
        *("a/DRIVE.MP4", "b/c/talk.wav", "bag", "cut", "loose/van_1.mcap", "loose/van_2.mcap")
    ]


def test_a_dying_process_costs_only_its_own_job():
    jobs = [signal.SIGWINCH, signal.SIGKILL, "no signal", signal.SIGWINCH]
    outcomes = dict(run_locally(signal.raise_signal, jobs, 2))
    assert (outcomes[0], outcomes[1], outcomes[3]) == (None, DIED, None)
    assert isinstance(outcomes[2], Failure) and "TypeError" in outcomes[2].message


def test_a_folder_goes_on_past_a_bad_file_and_resumes(tmp_path, rmdd, capsys):
    (tmp_path / "van").mkdir()
    asleep = write_video(tmp_path / "van/asleep.mp4", steady(10, 7))
    awake = write_video(tmp_path / "van/awake.mp4", steady(10, 1))
    (tmp_path / "bad.mp4").write_text("no video")

    done = rmdd("analyze", tmp_path, "--json", "--workers", 2, *WITHOUT)
    first = json.loads(done.stdout)
    assert done.returncode == 1 and "bad.mp4: not readable" in done.stderr
    assert [entry["file"] for entry in first["failed"]] == [str(tmp_path / "bad.mp4")]
    assert first["files"][0] == {"file": str(asleep), **analyze(Job(asleep, FACE_ONLY)).result()}
    assert first["files"][0]["alerts"] and not first["files"][1]["alerts"]

    shutil.copy(awake, tmp_path / "bad.mp4")
    second = analyze_fleet([tmp_path], Job(tmp_path, FACE_ONLY), 1)
    assert (second["resumed"], second["failed"], second["files"][1:]) == (2, [], first["files"])
    assert main(["analyze", str(tmp_path), *WITHOUT]) == 0
    assert "microsleep 1" in capsys.readouterr().out
    stricter = FACE_ONLY.updated({"fusion": {"alert_threshold": 0.9}})
    assert analyze_fleet([awake], Job(awake, stricter))["resumed"] == 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [((), "holds no video"), (("--driver", "Ann"), "one trip"), (("--workers", "0"), "1 to 256")],
)
def test_bad_requests_get_one_line(tmp_path, capsys, words, cause):
    assert main(["analyze", str(tmp_path), *words]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_a_worker_with_other_models_gives_no_result(tmp_path):
    with pytest.raises(InputError, match="other models"):
        _analyze({"version": "0"}, Job(tmp_path, FACE_ONLY))


def test_an_absent_scheduler_is_named(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "_CONNECT_S", 0.5)
    with socket.socket() as ours:  # holds the port, and does not listen
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(InputError, match="no Dask scheduler answers"):
            list(cluster.run_on_cluster(abs, [1], address, print))


def test_a_scheduler_that_goes_away_gets_one_line(tmp_path, rmdd):
    distributed = pytest.importorskip("distributed")
    (tmp_path / "a.mp4").touch()
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    local["scheduler_kwargs"] = {"dashboard": False}
    with ThreadPoolExecutor() as background:
        with distributed.LocalCluster(n_workers=0, **local) as empty:
            run = background.submit(
                rmdd, "analyze", tmp_path, "--scheduler", empty.scheduler_address
            )
            wait_for(lambda: empty.scheduler.tasks)
        waiting, refusal = run.result().stderr.splitlines()
    assert "no workers yet" in waiting and "went away" in refusal


def test_a_cluster_finishes_although_a_busy_worker_is_killed(tmp_path, rmdd, monkeypatch):
    distributed = pytest.importorskip("distributed")
    videos = tmp_path / "videos"
    videos.mkdir()
    first = write_video(videos / "0.mp4", steady(10, 7))
    for number in (1, 2):
        shutil.copy(first, videos / f"{number}.mp4")
    (videos / "bad.mp4").write_text("no video")
    monkeypatch.setenv("DASK_TEMPORARY_DIRECTORY", str(tmp_path))
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")

    with ExitStack() as stack:

        def dask(*words):
            process = subprocess.Popen([sys.executable, "-m", "dask", *words, *local], cwd=tmp_path)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        card = tmp_path / "scheduler.json"
        background = stack.enter_context(ThreadPoolExecutor())
        dask("scheduler", "--port", "0", "--scheduler-file", card)
        wait_for(lambda: card.exists() and card.read_text().endswith("}"))
        address = json.loads(card.read_text())["address"]
        workers = {
            name: dask("worker", address, "--no-nanny", "--nthreads", "1", "--name", name)
            for name in ("a", "b")
        }
        client = stack.enter_context(distributed.Client(address, set_as_default=False))
        client.wait_for_workers(2, 60)
        run = background.submit(rmdd, "analyze", videos, "--scheduler", address, "--json", *WITHOUT)
        busy = wait_for(lambda: next((w for w, jobs in client.processing().items() if jobs), None))
        workers[client.scheduler_info()["workers"][busy]["name"]].kill()
        result = json.loads(run.result().stdout)
        assert len(client.nthreads()) == 1

    expected = analyze(Job(first, FACE_ONLY)).result()
    assert result["files"] == [{"file": str(videos / f"{n}.mp4"), **expected} for n in range(3)]
    assert [entry["file"] for entry in result["failed"]] == [str(videos / "bad.mp4")]
