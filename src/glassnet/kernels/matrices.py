"""A product of two matrices, for a NumPy that has no fast one of its own."""

import numpy as np

from glassnet.kernels.runtime.parameters import CHUNK
from glassnet.kernels.stages.compiled_layer import matmul
from glassnet.kernels.stages.memory import padded
from glassnet.nn import Array


def product(a: Array, b: Array) -> Array:
    """a @ b."""
    if not (a.dtype == b.dtype == np.float32 and a.size and a.shape[1:] == b.shape[:-1]):
        return np.asarray(a @ b)
    width = b.shape[1]
    wide, c = (np.zeros((len(each), padded(width)), np.float32) for each in (b, a))
    wide[:, :width] = b
    kernel, *arguments = matmul(a if a.flags.f_contiguous else np.ascontiguousarray(a), wide, c)
    kernel(np.zeros(1, CHUNK), np.zeros(0, np.int64), *arguments)
    return c[:, :width]
