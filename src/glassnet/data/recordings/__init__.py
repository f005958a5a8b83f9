"""Recordings: readings of a sensor over time, such as those of a gesture."""
