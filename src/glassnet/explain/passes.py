"""Passes through part of a network: forward to a layer, and from it back to the input."""

import numpy as np

from glassnet.nn import Array, Network
from glassnet.nn.network import Step


def steps_to(network: Network, layer: int, inputs: Array) -> list[Step]:
    """The forward pass as far as `layer`, and no further."""
    end = layer + 1
    front = Network(
        network.input_shape, network.layers[:end], network.weights[:end], network.biases[:end]
    )
    return front.forward(inputs)


def input_gradient(network: Network, steps: list[Step], delta: Array) -> Array:
    """How a quantity changes with the input, given how it changes with the last step's sums."""
    return network.backward(steps, delta)[1][0].x


def responses(network: Network, layer: int, inputs: Array) -> Array:
    """Each neuron's weighted sum for each input, (n, neurons). A filter counts where strongest.

    Sums tell inputs apart even where the activation has flattened out.
    """
    sums = (steps_to(network, layer, batch)[-1].z for batch in network.batches(inputs))
    return np.concatenate([z.reshape(len(z), -1, z.shape[-1]).max(axis=1) for z in sums])
