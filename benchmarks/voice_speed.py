"""CPU time and memory of the voice branch and its node, beside a model of the paper's size.

python benchmarks/voice_speed.py $RMDD_DATA/data/speech/emodb NOISE_FILE
"""

import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import psutil

from rmdd_cli.output import print_table
from rmdd_common import topics
from rmdd_common.inputs import Sound
from rmdd_common.loopback import keep_on_loopback
from rmdd_io.media import read_samples
from rmdd_voice.emotions import SAMPLE_RATE_HZ, WINDOW_SAMPLES, Samples

LENGTH_S = 20
BLOCKS = 4 * LENGTH_S


def peak_mib(pid: int) -> int:
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) >> 10


def branch(samples: Samples) -> tuple[float, int]:
    """Milliseconds a window, voice activity included, and the peak memory."""
    from rmdd_voice.branch import VoiceBranch
    from rmdd_voice.params import VoiceParams

    voice, start_s, windows = VoiceBranch(VoiceParams()), time.process_time(), 0
    for index, block in enumerate(np.split(samples, BLOCKS)):
        windows += len(voice.update(Sound(index / 4, block, SAMPLE_RATE_HZ)))
    return 1e3 * (time.process_time() - start_s) / windows, peak_mib(os.getpid())


def paper(samples: Samples) -> tuple[float, int]:
    from voice_paper_model import paper_encoder

    encoder, window = paper_encoder(), samples[:WINDOW_SAMPLES]
    encoder(window)
    start_s = time.process_time()
    for _ in range(3):
        encoder(window)
    return 1e3 * (time.process_time() - start_s) / 3, peak_mib(os.getpid())


def node(sounds: dict[str, Samples]) -> list[tuple[str, float, int]]:
    """The real node, fed in real time at 48 kHz as from a microphone."""
    import rclpy
    from scipy.signal import resample_poly
    from std_msgs.msg import Header

    from rmdd_bringup.domains import claim_domain
    from rmdd_common.ros.messages import audio_message
    from rmdd_common.ros.node import message_type, qos_of

    domain, claim = claim_domain(30)
    os.environ["ROS_DOMAIN_ID"] = str(domain)
    keep_on_loopback()
    rclpy.init(args=[])
    source = rclpy.create_node("source")
    audio = source.create_publisher(
        message_type(topics.AUDIO), topics.AUDIO.name, qos_of(topics.AUDIO)
    )
    rows = []
    with (
        claim,
        subprocess.Popen([sys.executable, "-c", "from rmdd_voice.node import *; main()"]) as child,
    ):
        try:
            while not audio.get_subscription_count() and child.poll() is None:
                time.sleep(0.1)
            process = psutil.Process(child.pid)
            for name, samples in sounds.items():
                blocks = np.split(resample_poly(samples, 3, 1), BLOCKS)
                for index, block in enumerate(blocks[:8] + blocks):
                    if index == 8:
                        process.cpu_percent()
                    audio.publish(audio_message(Sound(0, block, 48_000), Header()))
                    time.sleep(0.25)
                rows.append((name, process.cpu_percent(), peak_mib(child.pid)))
        finally:
            child.terminate()
    return rows


def main() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as `rmdd` sets it
    folder, noise = map(Path, sys.argv[1:])
    talk = np.concatenate([read_samples(path) for path in sorted(folder.iterdir())[:LENGTH_S]])
    sounds = {"speech": talk, "noise": read_samples(noise)}
    sounds = {name: np.resize(sound, LENGTH_S * SAMPLE_RATE_HZ) for name, sound in sounds.items()}
    runs = {f"RMDD, {name}": (branch, sound) for name, sound in sounds.items()}
    runs["The paper's size, in torch"] = (paper, talk)
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        rows = [(name, *pool.submit(*run).result()) for name, run in runs.items()]
    print_table(["", "CPU ms a window", "Peak MiB"], rows)
    print_table(["The node, with", "% of a core", "Peak MiB"], node(sounds))


if __name__ == "__main__":
    main()
