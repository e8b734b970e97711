"""The formulas of the RMDD paper's section 4.7.

They use arithmetic alone, so each takes numbers or NumPy arrays: the live graph passes one window,
and the evaluation's search passes every clip and candidate at once.
"""

from typing import Any, TypeAlias

Values: TypeAlias = Any
"""A number, or an array of them."""


def boosted(e_b: Values, e_o: Values, rho: Values, tau_b: Values, lambda_max: Values) -> Values:
    """E_B = e_b + I[e_b ≥ τ_b] λ_max ρ e_o (1 − e_b): objects can only add to behaviour."""
    return e_b + (e_b >= tau_b) * lambda_max * rho * e_o * (1 - e_b)


def hard_gated(e_b: Values, e_o: Values) -> Values:
    """The legacy rule's B': phone behaviour counts only while a phone is held in memory."""
    return e_b * (e_o > 0)


def object_support(peak: Values, threshold: Values) -> Values:
    """e_o, from the greatest detector confidence within the object memory."""
    return peak * (peak >= threshold)


def noisy_or(*terms: Values) -> Values:
    """R = 1 − Π(1 − w q E). An unavailable branch's term is 0, and nothing is renormalised."""
    safe = 1.0
    for term in terms:
        safe = safe * (1 - term)
    return 1 - safe


def remember(history: Values, crossed: Values, available: Values) -> Values:
    """Shift one window into the three bits of history, which clear when nothing is available."""
    return ((history << 1 | crossed) & 0b111) * available


def confirmed(history: Values) -> Values:
    """Whether at least two of the last three windows crossed the threshold."""
    return history & (history - 1) != 0
