"""`rmdd capture`: guided recording of a study's clips."""
