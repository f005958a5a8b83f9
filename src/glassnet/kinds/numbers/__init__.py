"""Rows of named numbers, and the built-in truth tables."""
