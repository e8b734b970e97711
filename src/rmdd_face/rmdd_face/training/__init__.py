"""Trains the eye model. Needs the `train` extra; the nodes never import this."""
