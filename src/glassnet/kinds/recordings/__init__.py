"""Recordings from a sensor, such as gestures."""
