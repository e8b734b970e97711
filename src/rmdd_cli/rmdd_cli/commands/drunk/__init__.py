"""Fit, score and study the alcohol chart."""
