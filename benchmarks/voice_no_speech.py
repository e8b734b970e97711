"""The share of windows that the voice branch takes for speech, in recordings that hold none.

python benchmarks/voice_no_speech.py FILE...
"""

import sys
from pathlib import Path

import numpy as np

from rmdd_cli.output import print_table
from rmdd_io.media import read_samples
from rmdd_voice.emotions import SAMPLE_RATE_HZ
from rmdd_voice.params import VoiceParams
from rmdd_voice.recogniser import load_recogniser
from rmdd_voice.windows import NO_SPEECH, Windows

LIMIT_S = 60


def main() -> None:
    params = VoiceParams()
    energy, silero = Windows(VoiceParams(detector="energy")), Windows(params)
    recogniser, counts = load_recogniser(params.model_path), {}
    for name in sys.argv[1:]:
        blocks = [read_samples(Path(name))[: LIMIT_S * SAMPLE_RATE_HZ]]
        windows = list(silero.of_recording(blocks))
        counts[name] = [
            len(windows),
            sum(window.reason != NO_SPEECH for window in energy.of_recording(blocks)),
            sum(window.reason != NO_SPEECH for window in windows),
            sum(not recogniser.judge([window]).reason for window in windows),
        ]
    counts["all"] = np.sum(list(counts.values()), axis=0).tolist()
    rows = ([name, n, *(passed / n for passed in rest)] for name, (n, *rest) in counts.items())
    print_table(["File", "Windows", "Energy gate", "Silero or a burst", "Available"], rows)


if __name__ == "__main__":
    main()
