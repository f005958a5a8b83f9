"""From a kernel's Python to machine code. The only place that imports Numba.

Numba types a function and writes it as LLVM's intermediate code, which suits any processor. LLVM
then optimises that for one of them. This is imported only when the cache lacks a kernel.
"""
