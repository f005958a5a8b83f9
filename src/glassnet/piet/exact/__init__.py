"""Piet to Brainfuck by rule: recover the source of a compiled picture, or compile any other."""
