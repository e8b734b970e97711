"""What the models hear, and the names of what they tell apart."""

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]

SAMPLE_RATE_HZ = 16_000
WINDOW_S = 2.0
WINDOW_SAMPLES = round(WINDOW_S * SAMPLE_RATE_HZ)

ANGRY = "angry"
EMOTIONS = ("neutral", "happy", ANGRY, "sad", "surprise")
