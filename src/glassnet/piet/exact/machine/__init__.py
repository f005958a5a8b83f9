"""A stack machine written in Brainfuck: the run-time half of a compiled picture."""
