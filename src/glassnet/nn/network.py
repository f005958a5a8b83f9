"""A network is layers in a row. This is the forward pass, and backpropagation."""

import math
import operator
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from glassnet.nn.arrays import ANY_WIDTH, Array, Shape, aligned_copy, as_floats
from glassnet.nn.layer import Gradient, Layer
from glassnet.nn.layers.shortcut import Add
from glassnet.nn.limits import check_arrays, checked_shapes
from glassnet.nn.losses import loss_named

_VALUES_PER_PASS = 1_000_000  # `batches` gives as many examples at a time as make this many


class Step(NamedTuple):
    """What one layer did on the way forward."""

    x: Array  # its input
    z: Array  # its weighted sums
    a: Array  # its activations, which are the next layer's input


class Trace(NamedTuple):
    """Every number of one pass forward and back. The lists have one entry for each layer."""

    steps: list[Step]
    costs: Array  # one for each example
    deltas: list[Array]  # d(cost)/dz
    gradients: list[Gradient]


@dataclass(eq=False, repr=False)
class Network:
    """Layer i has weights[i] and biases[i], which are empty if it has nothing to learn."""

    input_shape: Shape
    layers: tuple[Layer, ...]
    weights: list[Array]
    biases: list[Array]

    @classmethod
    def random(cls, input_shape: Shape, layers: Sequence[Layer], seed: int = 0) -> "Network":
        rng, shapes = np.random.default_rng(seed), checked_shapes(input_shape, layers)
        weights = [
            np.asarray(layer.initial_weights(layer.weight_shape(shape), rng), np.float32)
            for layer, shape in zip(layers, shapes, strict=False)
        ]
        biases = [np.zeros(w.shape[-1], np.float32) for w in weights]
        return cls(tuple(input_shape), tuple(layers), weights, biases)

    def forward(self, x: Array) -> list[Step]:
        """Pass a batch through every layer."""
        steps: list[Step] = []
        x = self.as_floats(x)
        for layer, w, b in zip(self.layers, self.weights, self.biases, strict=True):
            z = layer.forward(x, w, b)
            if isinstance(layer, Add):
                z = z + steps[-layer.back].x
            a = layer.f.function(z)
            steps.append(Step(x, z, a))
            x = a
        return steps

    def backward(
        self, steps: list[Step], delta: Array, first: int = 0
    ) -> tuple[list[Array], list[Gradient]]:
        """From the last step's delta, find every layer's delta and gradients, from `first` on."""
        deltas: list[Array] = []
        gradients: list[Gradient] = []
        waiting: dict[int, Array] = {}  # what shortcuts send back to each layer's input
        for i, layer in reversed(list(enumerate(self.layers))[first : len(steps)]):
            gradient = layer.backward(steps[i].x, self.weights[i], delta)
            if isinstance(layer, Add):
                waiting[i - layer.back] = waiting.get(i - layer.back, 0) + delta
            if i in waiting:
                gradient = gradient._replace(x=gradient.x + waiting[i])
            deltas.insert(0, delta)
            gradients.insert(0, gradient)
            if i > first:  # the chain rule: this layer's x is the previous layer's a = f(z)
                delta = gradient.x * self.layers[i - 1].f.slope(steps[i - 1].z, steps[i - 1].a)
        return deltas, gradients

    def backpropagate(
        self, x: Array, y: Array, loss: str, shares: Array | float = 1.0, first: int = 0
    ) -> Trace:
        """Find the gradient of the batch's total cost, in which example i counts shares[i]."""
        steps = self.forward(x)
        costs, delta = loss_named(loss).cost_and_delta(steps[-1].z, y, self.layers[-1].f)
        if costs.ndim > 1:  # with an answer at each place, an example's cost is their mean
            costs, delta = costs.mean(axis=(1, 2)), delta / costs[0].size
        return Trace(steps, costs, *self.backward(steps, (delta.T * shares).T, first))

    def as_floats(self, x: Array) -> Array:
        return x.astype(np.float32) if self.layers[0].takes_tokens else as_floats(x)

    def predict(self, inputs: Array) -> Array:
        """The last layer's activations."""
        return np.concatenate([self.forward(batch)[-1].a for batch in self.batches(inputs)])

    def batches(self, inputs: Array) -> Iterator[Array]:
        """The inputs, few enough at a time that a pass over them takes little memory."""
        count = max(1, _VALUES_PER_PASS // sum(map(math.prod, self.shapes)))
        return (inputs[start : start + count] for start in range(0, max(len(inputs), 1), count))

    @property
    def shapes(self) -> list[Shape]:
        """One example's shape on the way in, and then after each layer."""
        shapes = checked_shapes(self.input_shape, self.layers)
        check_arrays(self.layers, shapes, self.weights, self.biases)
        return shapes

    @property
    def weighted(self) -> list[int]:
        """The positions of the layers that have neurons."""
        return [i for i, w in enumerate(self.weights) if np.size(w)]

    @property
    def shortcut_starts(self) -> set[int]:
        """The positions of the layers whose input a shortcut takes."""
        return {i - layer.back for i, layer in enumerate(self.layers) if isinstance(layer, Add)}

    @property
    def parameters(self) -> int:
        return sum(array.size for array in (*self.weights, *self.biases))

    @property
    def multiplications(self) -> int:
        """The work of one forward pass: for an example, or for one column of a strip."""
        places = [
            shape[0] / stride if ANY_WIDTH in shape else math.prod(shape[:-1])
            for shape, stride in zip(self.shapes[1:], self.strides, strict=True)
        ]
        return math.ceil(sum(w.size * n for w, n in zip(self.weights, places, strict=True)))

    @property
    def strides(self) -> list[int]:
        """After each layer, how many of the input's columns have become one."""
        return list(accumulate((layer.stride_across for layer in self.layers), operator.mul))

    @property
    def is_dense(self) -> bool:
        """Whether each layer's weights join all its inputs to all its neurons."""
        return all(self.weights[i].ndim == 2 for i in self.weighted)

    @property
    def is_linear(self) -> bool:
        return all(layer.activation == "linear" for layer in self.layers[:-1])

    @property
    def name(self) -> str:
        """Such as "784-16-16-10", or "transformer2x64" for 2 blocks that are 64 wide."""
        first = self.weights[self.weighted[0]]
        if blocks := sum(layer.kind == "attention" for layer in self.layers):
            return f"transformer{blocks}x{first.shape[-1]}"
        labels = [str(len(first))] * (first.ndim == 2) + [layer.label for layer in self.layers]
        return "-".join(filter(None, labels))

    def __str__(self) -> str:
        return f"{self.name} ({self.parameters:,} parameters)"

    def __repr__(self) -> str:
        return f"<Network: {self}>"

    def checksum(self) -> int:
        return hash(tuple(zlib.crc32(np.ravel(a).data) for a in (*self.weights, *self.biases)))

    def part(self, start: int, stop: int | None = None) -> "Network":
        """Some of its layers, with the same arrays. No shortcut may lead into them."""
        span = slice(start, stop)
        return Network(self.shapes[start], self.layers[span], self.weights[span], self.biases[span])

    def followed_by(self, other: "Network") -> "Network":
        arrays = self.weights + other.weights, self.biases + other.biases
        return Network(self.input_shape, self.layers + other.layers, *arrays)

    def is_finite(self) -> bool:
        return all(np.isfinite(array).all() for array in (*self.weights, *self.biases))

    def copy(self) -> "Network":
        weights, biases = [*map(aligned_copy, self.weights)], [b.copy() for b in self.biases]
        return Network(self.input_shape, self.layers, weights, biases)
