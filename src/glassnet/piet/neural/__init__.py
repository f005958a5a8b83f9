"""Reading Brainfuck back from compiled pictures with a network: examples, training and reading."""
