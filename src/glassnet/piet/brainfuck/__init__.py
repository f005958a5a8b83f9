"""Brainfuck: reading it, optimising it and running it."""
