# The papers' constants and evidence: 1 s windows, and the overall risk alone.
version: 1
fusion:
  by_cause: false
  window_s: 1.0
  object_threshold: 0.05
  object_memory_s: 8.0
  phone_reliability: 0.194
  smoking_reliability: 0.0
  drinking_reliability: 0.0
voice:
  detector: energy
  hop_s: 2.0
drunk:
  ica: fastica
  monitored: residuals
  components: 3
  window: 10
  limit: in_sample
vision:
  timed: false
  rate_hz: 1.0
face:
  features: landmarks
  timed_causes: false
  yawn_floor: 0.0
  baseline_period_s: 0.1
