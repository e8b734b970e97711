"""The SQLite database of drivers, their calibration, and trips."""
