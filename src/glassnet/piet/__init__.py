"""Piet, the language whose programs are pictures, and its translation to Brainfuck."""
