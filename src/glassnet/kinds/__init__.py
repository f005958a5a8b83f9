"""The kinds of input, each in a folder of its own."""
