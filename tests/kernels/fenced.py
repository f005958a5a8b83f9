"""Runs random networks with a forbidden page after every array. Overstepping one is a crash."""

import ctypes
import mmap
import sys
from unittest import mock

import numpy as np
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import tests.conftest  # noqa: F401
from glassnet.kernels.learner import CompiledLearner
from glassnet.kernels.prediction import Predictor
from glassnet.kernels.runtime import kernel
from glassnet.kernels.sparse import gradients
from glassnet.kernels.stages import memory, partitioning
from tests import networks
from tests.kernels.test_equal_to_reference import frozen_layers, rules

PAGE = mmap.PAGESIZE
ALLOCATORS = [
    name
    for name, module in sys.modules.items()
    if name.startswith("glassnet.kernels.") and hasattr(module, "aligned_zeros")
]
libc = ctypes.CDLL(None)


def fenced(make):
    def allocate(shape, dtype=float):
        array = make(shape, dtype)
        room = -(-array.nbytes // PAGE) * PAGE
        memory = np.frombuffer(mmap.mmap(-1, room + PAGE), np.uint8)
        assert libc.mprotect(ctypes.c_void_p(memory.ctypes.data + room), PAGE, 0) == 0
        return memory[room - array.nbytes : room].view(array.dtype).reshape(array.shape)

    return allocate


def fenced_copy(array, dtype=None):
    copy = fenced(np.zeros)(array.shape, dtype or array.dtype)
    copy[...] = array
    return copy


def bind(kernel, *arguments, original=kernel.Kernel.bind):
    """Tables of indexes are only read, so a fenced copy can stand in for each."""
    if kernel.function.__name__ == "_pack":
        return original(kernel, *arguments)
    copies = [fenced_copy(a) if getattr(a, "dtype", None) == np.int64 else a for a in arguments]
    alive.append(copies)
    return original(kernel, *copies)


alive = []


def with_least_spare_memory(network):
    """Each layer's weights are followed by just what fills up a row's last vector."""
    network = network.copy()
    for i, w in enumerate(network.weights):
        spare = np.zeros(-w.shape[-1] % 16, w.dtype)
        network.weights[i] = fenced_copy(np.r_[w.ravel(), spare])[: w.size].reshape(w.shape)
    return network


def readable(w, unpadded):
    """The real one cannot see how much memory a fenced array has."""
    return unpadded or w.shape[-1] % 16 == 0


@settings(max_examples=100, phases=[Phase.generate])
@given(
    networks.problems
    | networks.sparse_problems()
    | networks.drawing_problems()
    | networks.text_problems(),
    rules(),
    st.integers(1, 3),
    st.booleans(),
    st.booleans(),
    st.data(),
)
def run(problem, rule, shards, by_columns, sorts, data):
    frozen = data.draw(frozen_layers(problem.network))
    floats = fenced(np.zeros)
    patches = [
        mock.patch(f"{module}.aligned_zeros", lambda n: floats(n, np.float32))
        for module in ALLOCATORS
    ]
    patches += [
        mock.patch.object(np, "ascontiguousarray", fenced_copy),
        mock.patch.object(kernel.Kernel, "bind", bind),
        mock.patch.object(partitioning, "_example_shards", return_value=shards),
        mock.patch.object(gradients, "is_worth_sorting", return_value=sorts),
        mock.patch.object(
            partitioning,
            "column_shards",
            lambda _, x, size: shards if by_columns and x.is_sparse else 1,
        ),
    ]
    for patch in patches:
        patch.start()
    order = np.resize(np.arange(len(problem.examples))[::-1], min(rule.batch_size + 3, 200))
    learner = CompiledLearner(problem.network, problem.loss, rule, frozen)
    learner.learn(problem.examples, order, np.full(-(-len(order) // rule.batch_size), 1e-4))
    learner.outputs(problem.examples)
    Predictor(problem.network)(problem.examples.inputs)
    with mock.patch.object(memory, "_is_readable", readable):
        Predictor(with_least_spare_memory(problem.network))(problem.examples.inputs)
    mock.patch.stopall()
    alive.clear()


if __name__ == "__main__":
    run()
    print("survived")
