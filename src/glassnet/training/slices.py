"""Long work in slices, so that a caller with one thread can do other things in between."""

import sys
from collections.abc import Callable, Generator
from typing import TypeVar

import numpy as np

from glassnet.nn import Array, Network

T = TypeVar("T")
Steps = Generator[None, None, T]  # it yields after each slice, and returns its result

# About 20 ms of the compiled engine's forward pass. NumPy takes some times as long.
_MULTIPLICATIONS = 150_000_000 if sys.platform == "emscripten" else 600_000_000
NUMPY_FORWARD = 12


def slice_rows(network: Network, slowness: int = 1) -> int:
    return max(1, _MULTIPLICATIONS // (slowness * network.multiplications))


def in_slices(
    work: Callable[[Array], Array], network: Network, inputs: Array, slowness: int = 1
) -> Steps[Array]:
    """work(inputs), where that passes them through the network and has a row for each."""
    count, parts = slice_rows(network, slowness), []
    for start in range(0, len(inputs), count):
        if start:
            yield
        parts.append(work(inputs[start : start + count]))
    return np.concatenate(parts)


def finished(steps: Steps[T]) -> T:
    """The result, with no pauses."""
    while True:
        try:
            next(steps)
        except StopIteration as stop:
            result: T = stop.value
            return result
