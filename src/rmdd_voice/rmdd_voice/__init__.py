"""Voice activity and speech emotion."""
