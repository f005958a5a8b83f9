"""Compiles the kernels that nearly every network needs, in the order in which it will need them.

Numba and LLVM use one core. So a process that has to compile runs this as a second process, and
then finds these in the cache.
"""

from glassnet.kernels.ops.copying import deliver
from glassnet.kernels.ops.losses import cross_entropy, one_hot, softmax
from glassnet.kernels.ops.optimizers import adam
from glassnet.kernels.ops.products import add_rows, multiply, transpose
from glassnet.kernels.runtime.processors import HOST

if __name__ == "__main__":
    for kernel in (adam, transpose, multiply, one_hot, cross_entropy, add_rows, softmax, deliver):
        kernel.code(kernel.variants(HOST)[0], HOST)
