"""The arithmetic of nn/, compiled. The only place for SIMD and speed tricks.

A network becomes a *program*: a table of calls to small kernels, which `driver` runs for batch
after batch without returning to Python. docs/develop/architecture.md has the map.
"""
