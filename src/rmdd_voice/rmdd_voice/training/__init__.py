"""Fits the emotion classifier, and fine-tunes the encoder under it."""
