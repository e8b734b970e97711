"""Leave-one-participant-out evaluation, event scoring, capture and batches."""
