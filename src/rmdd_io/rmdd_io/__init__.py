"""Camera, microphone, sensor and player nodes; the recorder; media and bag readers."""
