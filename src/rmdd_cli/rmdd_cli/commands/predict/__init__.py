"""Run one model on files."""
