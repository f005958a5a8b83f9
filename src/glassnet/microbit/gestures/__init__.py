"""Gestures on a board: recording them, and the program that recognises them."""
