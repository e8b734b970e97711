"""The graph's description, its supervisor and the offline pipeline."""
