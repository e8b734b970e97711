"""The behaviour classifier and the object detector."""
