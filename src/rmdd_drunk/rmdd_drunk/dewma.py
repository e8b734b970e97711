"""The double exponentially weighted moving average."""

import numpy as np

from rmdd_drunk.kantorovich import Array


class Dewma:
    """s_t = ν x_t + (1 − ν) s_{t−1} and w_t = ν s_t + (1 − ν) w_{t−1}, from s_0 = w_0 = μ_0."""

    def __init__(self, nu: float, start: float) -> None:
        self._nu = nu
        self._once = self._twice = start

    def update(self, values: Array) -> Array:
        nu, once, twice = self._nu, self._once, self._twice
        smoothed = values.tolist()
        for index, value in enumerate(smoothed):
            once += nu * (value - once)
            twice += nu * (once - twice)
            smoothed[index] = twice
        self._once, self._twice = once, twice
        return np.array(smoothed)
