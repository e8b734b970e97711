import csv

import av
import numpy as np
import pytest

from rmdd_io.media import read_samples


@pytest.fixture(scope="session")
def speech(shared):
    return shared / "data" / "speech"


@pytest.fixture(scope="session")
def noise(shared):
    return shared / "data" / "noise"


@pytest.fixture(scope="session")
def utterances(speech):
    """`utterances("emodb_13", "angry")` lists that speaker's files."""
    with (speech / "manifest.csv").open() as file:
        rows = list(csv.DictReader(file))
    return lambda subject, label: [
        speech / row["path"] for row in rows if (row["subject"], row["label"]) == (subject, label)
    ]


@pytest.fixture(scope="session")
def angry(utterances):
    """Several seconds of a speaker whom the shipped model never heard."""
    return np.concatenate([read_samples(path) for path in utterances("emodb_13", "angry")[:3]])


@pytest.fixture(scope="session")
def calm(utterances):
    return np.concatenate([read_samples(path) for path in utterances("emodb_13", "neutral")[:3]])


@pytest.fixture
def save(tmp_path):
    """Writes 16 kHz samples as a sound file of any kind."""
    codecs = {"wav": "pcm_s16le", "flac": "flac", "mp3": "mp3", "m4a": "aac", "opus": "libopus"}

    def save(name, samples, rate_hz=16_000, layout="mono"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        frame = av.AudioFrame.from_ndarray(np.float32([samples]), format="flt", layout="mono")
        frame.sample_rate = 16_000
        with av.open(path, "w") as file:
            stream = file.add_stream(codecs[path.suffix[1:]], rate=rate_hz, layout=layout)
            file.mux(stream.encode(frame))
            file.mux(stream.encode(None))
        return path

    return save
