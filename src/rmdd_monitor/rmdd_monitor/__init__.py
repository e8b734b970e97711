"""Alarm, store, dashboard and reports."""
