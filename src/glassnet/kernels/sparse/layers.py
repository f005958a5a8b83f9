"""The compiled layers that call the kernels in `dense` and `gradients`."""

from typing import NamedTuple

import numpy as np

from glassnet.kernels.runtime.driver import Call
from glassnet.kernels.runtime.processors import HOST
from glassnet.kernels.runtime.vectors import LANES, fitting_lanes, widest_lanes
from glassnet.kernels.sparse import dense, gradients
from glassnet.kernels.sparse.packing import SparseRows
from glassnet.kernels.stages.compiled_layer import CompiledLayer, Weights
from glassnet.kernels.stages.memory import Buffer, padded
from glassnet.nn import Array
from glassnet.nn.arrays import aligned_zeros, as_floats


class Share(NamedTuple):
    """A shard's parts of the inputs, and where every part's sums are left for all shards."""

    parts: list[SparseRows]
    first: int  # the number of its first part
    sums: Array  # (parts, 2, floats): even and odd batches take turns, as a shard may be ahead


class SparseDense(CompiledLayer):
    """A first dense layer that reads packed rows straight from the dataset, or a share of them."""

    knows_places = True

    def __init__(
        self, neurons: int, x: SparseRows | Share, examples: int, weights: Weights
    ) -> None:
        self.weights, pitch = weights, padded(neurons)
        self.output = Buffer.zeros(examples, (neurons,), pitch)
        self._lanes, z = widest_lanes(pitch, vectors=2), self.output.values
        self._variant = self._lanes, int(self._lanes == pitch)
        if isinstance(x, Share):
            self._parts, (count, _, size) = x.parts, x.sums.shape
            self.forward = [(dense.add_parts, x.sums, count, x.first, size, weights.b, pitch, z)]
            sums = [(aligned_zeros(pitch), each, size) for each in x.sums[x.first :]]
        else:
            self._parts, self.forward, sums = [x], [], [(weights.b, z, 0)]
        self.span = slice(self._parts[0].span.start * pitch, self._parts[-1].span.stop * pitch)
        kernel, ends = (dense.sparse_forward, *self._variant), np.zeros(examples, np.int64)
        self.opening: list[Call] = [
            (*kernel, *self._packed(part), ends, self._of(part, weights.w), *own)
            for part, own in zip(self._parts, sums, strict=False)
        ]

    def add_gradients(self, delta: Buffer) -> list[Call]:
        """The last part comes first, as its weights are still in the cache."""
        products = [
            (*self._gradient_kernel(x), delta.values, self._of(x, self.weights.gradient_w))
            for x in reversed(self._parts)
        ]
        return [*products, self.weights.bias_gradient(delta)]

    def _of(self, x: SparseRows, w: Array) -> Array:
        return w[x.span.start * self.output.pitch :]

    def _gradient_kernel(self, x: SparseRows) -> Call:
        if not gradients.is_worth_sorting(x, self.output.examples, self.output.pitch):
            return gradients.sparse_gradient, *self._variant, *self._packed(x)
        room = gradients.sorting_room(x, self._lanes)
        return gradients.sorted_gradient, self._lanes, *self._packed(x), *room

    def _packed(self, x: SparseRows) -> Call:
        cursors = np.zeros(self.output.examples + LANES, np.int64)
        return *x[:3], x.inputs, self.output.pitch, dense.BAND_FLOATS // self._lanes, cursors


class UnpackedDense(CompiledLayer):
    """A first dense layer that skips the zeros of rows as they are. It only predicts."""

    def __init__(self, neurons: int, x: Array, examples: int, weights: Weights) -> None:
        pitch, inputs = padded(neurons), x.shape[1]
        self.output, self.forward = Buffer.zeros(examples, (neurons,), pitch), []
        levels, w_pitch = as_floats(np.arange(256, dtype=np.uint8)), weights.w.size // inputs
        rows = (dense.longest_run(inputs, w_pitch), x, inputs, levels, np.zeros(examples, np.int64))
        # Each vector of neurons looks for the inputs anew, so a long last one may overlap another.
        fitting = [lanes for lanes in fitting_lanes(HOST, vectors=2) if lanes <= pitch]
        whole, rest = pitch - pitch % fitting[-1], pitch % fitting[-1]
        last = min(lanes for lanes in fitting if lanes >= rest)
        spans = [(fitting[-1], 0, whole)] + [(last, pitch - last, last)] * (rest > 0)
        arrays = (*weights[:2], self.output.values)
        self.opening: list[Call] = [
            (dense.unpacked_forward, lanes, *rows, pitch, w_pitch, *(a[at:] for a in arrays), n)
            for lanes, at, n in spans
        ]
