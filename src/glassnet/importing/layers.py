"""Layers with their weights, in float64, while a network is being put together."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.nn import Add, Array, Conv, Dense, Flatten, Network, Shape
from glassnet.nn.limits import checked_shapes

MAX_IDENTITY = 4096  # neurons in a layer that is added only to pass values on


class ImportedLayer(NamedTuple):
    layer: Any
    weights: Array = np.zeros((0, 0))
    biases: Array = np.zeros(0)

    def with_activation(self, name: str) -> "ImportedLayer":
        return self._replace(layer=replace(self.layer, activation=name))


Layers = tuple[ImportedLayer, ...]


def network_of(input_shape: Shape, layers: Layers) -> Network:
    """With a Flatten where a picture meets the first dense layer."""
    if len(input_shape) > 1:
        at = next((i for i, each in enumerate(layers) if isinstance(each.layer, Dense)), 0)
        layers = (*layers[:at], ImportedLayer(Flatten()), *layers[at:])
    network = Network(input_shape, tuple(each.layer for each in layers), [], [])
    checked_shapes(input_shape, network.layers)
    with np.errstate(over="ignore"):
        network.weights = [np.array(each.weights, np.float32, order="C") for each in layers]
        network.biases = [np.array(each.biases, np.float32) for each in layers]
    for number, i in enumerate(network.weighted, 1):
        for what, values in (("weights", network.weights[i]), ("biases", network.biases[i])):
            if not np.isfinite(values).all():
                found = "NaN" if np.isnan(values).any() else "infinite or huge numbers"
                raise GlassnetError(
                    f"The {what} of layer {number} hold {found}. The training that made them has"
                    " diverged: try a lower learning rate there."
                )
    return network


def identity(size: int, is_row: bool) -> ImportedLayer:
    """A layer that gives out what it takes in, to carry a scaling or an activation."""
    if size > MAX_IDENTITY:
        raise GlassnetError(f"it would need a layer of {size:,} neurons only to pass values on")
    if is_row:
        return ImportedLayer(Dense(size, "linear"), np.eye(size), np.zeros(size))
    return ImportedLayer(Conv(size, 1, "linear"), np.eye(size)[None, None], np.zeros(size))


def after_scaling(layers: Layers, scale: Array, shift: Array) -> Layers:
    """Layers that do to x what these do to x * scale + shift.

    There is a scale and a shift for each input of a Dense layer, or each channel of a picture.
    """
    if (scale == 1).all() and not shift.any():
        return layers
    first = layers[0].layer
    is_padded = isinstance(first, Conv) and any(first.window().after)  # padding must stay 0
    has_shortcut = any(isinstance(x.layer, Add) and x.layer.back == i for i, x in enumerate(layers))
    if not layers[0].weights.size or (is_padded and shift.any()) or has_shortcut:
        layers = identity(len(scale), isinstance(first, Dense)), *layers
    layer, weights, biases = layers[0]
    shifted = (weights * shift[:, None]).reshape(-1, len(biases)).sum(axis=0)
    return ImportedLayer(layer, weights * scale[:, None], biases + shifted), *layers[1:]


def as_two_classes(last: ImportedLayer) -> ImportedLayer:
    """A sigmoid of z is the second output of a softmax of 0 and z."""
    weights, biases = np.pad(last.weights, [(0, 0), (1, 0)]), np.pad(last.biases, (1, 0))
    return ImportedLayer(Dense(2, "softmax"), weights, biases)
