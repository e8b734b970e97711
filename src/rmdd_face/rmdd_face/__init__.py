"""Landmarks, personal baseline, fatigue and attention."""
