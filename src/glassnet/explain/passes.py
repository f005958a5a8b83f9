"""Passes through part of a network: forward to a layer, and from it back to the input."""

from bisect import bisect_left

import numpy as np

from glassnet.nn import Add, Array, Network
from glassnet.nn.network import Step


def sources(network: Network) -> dict[int, list[int]]:
    """Each layer of neurons and each Add, with those among them that feed it. The input is -1.

    These are what a diagram draws. An Add has the layer before it, and then its shortcut's start.
    """
    backs = {i: [0, x.back] for i, x in enumerate(network.layers) if isinstance(x, Add)}
    drawn = sorted([-1, *network.weighted, *backs])
    return {
        i: [drawn[bisect_left(drawn, i - back) - 1] for back in backs.get(i, [0])]
        for i in drawn[1:]
    }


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
