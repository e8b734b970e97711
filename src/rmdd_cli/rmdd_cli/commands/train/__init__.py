"""Train a model, or adapt it to your own camera."""
