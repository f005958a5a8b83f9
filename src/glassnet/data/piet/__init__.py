"""Piet pictures: finding their grid, and their encoder."""
