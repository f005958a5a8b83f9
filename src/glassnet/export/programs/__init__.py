"""A model as source code, in Python, MakeCode's TypeScript, JavaScript and Scratch.

The logic is written once, in the folders called portable/, in Python so plain that MicroPython runs
it and `typescript` can translate it. Those files are read as text, and never imported.
"""
