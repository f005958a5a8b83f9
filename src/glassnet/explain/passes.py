"""Passes through part of a network: forward to a layer, and from it back to the input."""

import math
from collections.abc import Iterator

import numpy as np

from glassnet.nn import Array, Network
from glassnet.nn.activations import SLOPES
from glassnet.nn.network import Step

_VALUES_PER_PASS = 1_000_000


def steps_to(network: Network, layer: int, inputs: Array) -> list[Step]:
    """The forward pass as far as `layer`, and no further."""
    end = layer + 1
    front = Network(
        network.input_shape, network.layers[:end], network.weights[:end], network.biases[:end]
    )
    return front.forward(inputs)


def input_gradient(network: Network, steps: list[Step], delta: Array) -> Array:
    """How a quantity changes with the input, given how it changes with the last step's sums."""
    for i in reversed(range(len(steps))):
        delta = network.layers[i].backward(steps[i].x, network.weights[i], delta, None).x
        if i > 0:
            delta = delta * SLOPES[network.layers[i - 1].activation](steps[i - 1].a)
    return delta


def small_batches(network: Network, inputs: Array) -> Iterator[Array]:
    """The inputs, few enough at a time that a pass over them takes little memory."""
    count = max(1, _VALUES_PER_PASS // sum(map(math.prod, network.shapes)))
    return (inputs[start : start + count] for start in range(0, len(inputs), count))


def responses(network: Network, layer: int, inputs: Array) -> Array:
    """Each neuron's weighted sum for each input, (n, neurons). A filter counts where strongest.

    Sums tell inputs apart even where the activation has flattened out.
    """
    sums = (steps_to(network, layer, batch)[-1].z for batch in small_batches(network, inputs))
    return np.concatenate([z.reshape(len(z), -1, z.shape[-1]).max(axis=1) for z in sums])
