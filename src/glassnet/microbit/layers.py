"""A model in the terms that a board needs: dense layers, and inputs that are off or on."""

import math
from typing import NamedTuple

from glassnet.errors import GlassnetError
from glassnet.model import Model
from glassnet.nn import Array, Conv, MaxPool
from glassnet.nn.activations import Activation


class DenseLayer(NamedTuple):
    weights: Array  # (inputs, neurons)
    biases: Array
    activation: Activation


class Switch(NamedTuple):
    """One of the network's inputs, and what the network sees when that is 0 and when it is 1."""

    name: str
    off: float
    on: float


def dense_layers(model: Model) -> list[DenseLayer]:
    """Flatten and dropout do nothing once a network is trained, so a board leaves them out."""
    network = model.network
    for number, layer in enumerate(network.layers, start=1):
        if isinstance(layer, Conv | MaxPool):
            kind = "convolution" if isinstance(layer, Conv) else "pooling"
            raise GlassnetError(
                f"Layer {number} of this model is a {kind} layer, and a micro:bit has only dense"
                " ones. For digits, the 784-16-16-10 network of `glassnet train mnist` fits on"
                " one board, with --mode single."
            )
    return [
        DenseLayer(network.weights[i], network.biases[i], network.layers[i].activation)
        for i in network.weighted
    ]


def layer_sizes(layers: list[DenseLayer]) -> tuple[int, ...]:
    return (len(layers[0].weights), *(len(layer.biases) for layer in layers))


def shape_in_words(layers: list[DenseLayer]) -> str:
    return "-".join(map(str, layer_sizes(layers)))


def switches(model: Model) -> list[Switch]:
    encoder = model.encoder
    if encoder.kind == "numbers":
        return [_scaled(name, encoder.centre, encoder.scale) for name in encoder.names]
    if encoder.kind != "table":
        return [Switch(f"pixel {i}", 0.0, 1.0) for i in range(math.prod(encoder.shape))]
    inputs = []
    for column in encoder.columns:
        if column.kind == "category":
            inputs += [Switch(f"{column.name} is {name}", 0.0, 1.0) for name in column.categories]
        else:
            inputs.append(_scaled(column.name, column.centre, column.scale))
    return inputs


def _scaled(name: str, centre: float, scale: float) -> Switch:
    return Switch(name, (0 - centre) / scale, (1 - centre) / scale)
