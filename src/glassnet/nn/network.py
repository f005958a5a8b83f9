"""A network is layers in a row. This is the forward pass, and backpropagation."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.nn.activations import ACTIVATIONS, SLOPES
from glassnet.nn.arrays import ANY_WIDTH, Array, Ragged, Shape, as_floats
from glassnet.nn.convolution import Conv, Flatten, MaxPool
from glassnet.nn.ctc import BLANK, FIRST_BLANK_BIAS
from glassnet.nn.dense import Dense
from glassnet.nn.dropout import Dropout, scramble
from glassnet.nn.layer import Gradient
from glassnet.nn.losses import Loss, cost_and_delta

AnyLayer = Dense | Conv | MaxPool | Flatten | Dropout

MAX_LAYERS = 1_000
MAX_PARAMETERS = 50_000_000
MAX_VALUES = 50_000_000  # held at once for one example
_VALUES_PER_PASS = 4_000_000  # `predict` takes as many examples at a time as make this many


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


@dataclass(eq=False)
class Network:
    """Layer i has weights[i] and biases[i], which are empty if it has nothing to learn."""

    input_shape: Shape
    layers: tuple[AnyLayer, ...]
    weights: list[Array]
    biases: list[Array]

    @classmethod
    def random(cls, input_shape: Shape, layers: Sequence[AnyLayer], seed: int = 0) -> "Network":
        """An untrained network, with weights sized so that signals neither fade nor blow up."""
        rng = np.random.default_rng(seed)
        weights = []
        for layer, shape in zip(layers, layer_shapes(input_shape, layers), strict=False):
            size = layer.weight_shape(shape)
            inputs = max(math.prod(size[:-1]), 1)
            gain = 2 if layer.activation == "relu" else 1  # ReLU discards half of the signal
            weights.append(rng.normal(0, math.sqrt(gain / inputs), size).astype(np.float32))
        biases = [np.zeros(w.shape[-1], np.float32) for w in weights]
        if ANY_WIDTH in input_shape:
            biases[-1][BLANK] = FIRST_BLANK_BIAS
        return cls(tuple(input_shape), tuple(layers), weights, biases)

    def forward(self, x: Array, keys: Array | None = None) -> list[Step]:
        """Pass a batch through every layer. `keys` switches dropout on."""
        steps = []
        x = as_floats(x)
        for i, layer in enumerate(self.layers):
            z = layer.forward(x, self.weights[i], self.biases[i], _layer_keys(keys, i))
            a = ACTIVATIONS[layer.activation](z)
            steps.append(Step(x, z, a))
            x = a
        return steps

    def backpropagate(
        self, x: Array, y: Array, loss: Loss, shares: Array | None = None, keys: Array | None = None
    ) -> Trace:
        """Find the gradient of the batch's total cost, in which example i counts shares[i]."""
        steps = self.forward(x, keys)
        costs, delta = cost_and_delta(loss, self.layers[-1].activation, steps[-1].z, y)
        if shares is not None:
            delta = (delta.T * shares).T

        deltas: list[Array] = []
        gradients: list[Gradient] = []
        for i, layer in reversed(list(enumerate(self.layers))):
            gradient = layer.backward(steps[i].x, self.weights[i], delta, _layer_keys(keys, i))
            deltas.insert(0, delta)
            gradients.insert(0, gradient)
            if i > 0:  # the chain rule: this layer's x is the previous layer's a = f(z)
                delta = gradient.x * SLOPES[self.layers[i - 1].activation](steps[i - 1].a)
        return Trace(steps, costs, deltas, gradients)

    def predict(self, inputs: Array | Ragged) -> Array | Ragged:
        """The last layer's activations, worked out a few examples at a time to spare memory."""
        if isinstance(inputs, Ragged):
            return Ragged.of(self.forward(strip[None, None])[-1].a[0, 0] for strip in inputs)
        count = max(1, _VALUES_PER_PASS // sum(map(math.prod, self.shapes)))
        starts = range(0, max(len(inputs), 1), count)
        return np.concatenate([self.forward(inputs[i : i + count])[-1].a for i in starts])

    @property
    def shapes(self) -> list[Shape]:
        """One example's shape on the way in, and then after each layer."""
        return layer_shapes(self.input_shape, self.layers)

    @property
    def weighted(self) -> list[int]:
        """The positions of the layers that have neurons."""
        return [i for i, w in enumerate(self.weights) if w.size]

    @property
    def parameters(self) -> int:
        return sum(array.size for array in (*self.weights, *self.biases))

    @property
    def multiplications(self) -> int:
        """The work of one forward pass: for an example, or for one column of a strip."""
        places = [abs(math.prod(shape[:-1])) for shape in self.shapes[1:]]
        return sum(w.size * count for w, count in zip(self.weights, places, strict=True))

    def is_finite(self) -> bool:
        return all(np.isfinite(array).all() for array in (*self.weights, *self.biases))

    def copy(self) -> "Network":
        weights, biases = [w.copy() for w in self.weights], [b.copy() for b in self.biases]
        return Network(self.input_shape, self.layers, weights, biases)


def layer_shapes(input_shape: Shape, layers: Sequence[AnyLayer]) -> list[Shape]:
    """Check that the layers fit each other and the limits, before anything is allocated."""
    is_strip = len(input_shape) == 3 and input_shape[:2] == (1, ANY_WIDTH)
    if len(input_shape) not in (1, 3) or min(input_shape[2:] if is_strip else input_shape) < 1:
        raise GlassnetError(f"An input is (features,) or (height, width, channels): {input_shape}.")
    if not 0 < len(layers) <= MAX_LAYERS:
        raise GlassnetError(f"A network has 1 to {MAX_LAYERS:,} layers, not {len(layers):,}.")
    if any(layer.activation == "softmax" for layer in layers[:-1]):
        raise GlassnetError("Only the last layer can have the softmax activation.")
    if not isinstance(layers[-1], Dense | Conv):
        raise GlassnetError("The last layer must be one with neurons: Dense or Conv.")

    shapes, parameters, values = [tuple(input_shape)], 0, 0
    for layer in layers:
        shape, output = shapes[-1], layer.output_shape(shapes[-1])
        if is_strip and output[0] != 1:
            raise GlassnetError("Layers over strips keep the height of 1: use padding='same'.")
        weights = layer.weight_shape(shape)
        parameters += math.prod(weights) + weights[-1]
        values += abs(math.prod(output))
        shapes.append(output)
    _check_limit("parameters", parameters, MAX_PARAMETERS)
    _check_limit("activations for each example", values, MAX_VALUES)
    return shapes


def _check_limit(what: str, count: int, limit: int) -> None:
    if count > limit:
        raise GlassnetError(
            f"That network is too large: it has {count:,} {what}, and the limit is {limit:,}."
            " Use smaller layers."
        )


def _layer_keys(keys: Array | None, index: int) -> Array | None:
    return None if keys is None else scramble(keys + np.uint32(index))
