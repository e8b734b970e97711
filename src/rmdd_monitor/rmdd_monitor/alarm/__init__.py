"""The sound in the cabin: when it plays, what plays, and the device that plays it."""
