"""Sounds: words, claps, instruments and machines."""
