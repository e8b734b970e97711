"""Training. Only this subpackage imports torch and MediaPipe."""
