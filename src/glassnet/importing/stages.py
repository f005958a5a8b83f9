"""Layers with their weights, in float64, while a network is being put together."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.nn import Array, Conv, Dense, Network, Shape
from glassnet.nn.limits import checked_shapes


class Stage(NamedTuple):
    layer: Any
    weights: Array = np.zeros((0, 0))
    biases: Array = np.zeros(0)

    def with_activation(self, name: str) -> "Stage":
        return self._replace(layer=replace(self.layer, activation=name))


Stages = tuple[Stage, ...]


def network_of(input_shape: Shape, stages: Sequence[Stage]) -> Network:
    layers = tuple(stage.layer for stage in stages)
    checked_shapes(input_shape, layers)
    with np.errstate(over="ignore"):
        weights = [np.array(stage.weights, np.float32, order="C") for stage in stages]
        biases = [np.array(stage.biases, np.float32) for stage in stages]
    network = Network(input_shape, layers, weights, biases)
    for number, i in enumerate(network.weighted, 1):
        for what, values in (("weights", weights[i]), ("biases", biases[i])):
            if not np.isfinite(values).all():
                found = "NaN" if np.isnan(values).any() else "infinite or huge numbers"
                raise GlassnetError(
                    f"The {what} of layer {number} hold {found}. The training that made them has"
                    " diverged: try a lower learning rate there."
                )
    return network


def after_scaling(stage: Stage, scale: Array, shift: Array) -> Stages:
    """Stages that do to x what this one does to x * scale + shift.

    There is a scale and a shift for each input of a Dense layer, or each channel of a picture.
    """
    layer, weights, biases = stage
    if (scale == 1).all() and not shift.any():
        return (stage,)
    is_padded = isinstance(layer, Conv) and any(layer.window().after)
    if not weights.size or (is_padded and shift.any()):  # the padding must not be shifted too
        return Stage(Conv(len(scale), 1, "linear"), np.diag(scale)[None, None], shift), stage
    shifted = (weights * shift[:, None]).reshape(-1, len(biases)).sum(axis=0)
    return (Stage(layer, weights * scale[:, None], biases + shifted),)


def as_two_classes(stage: Stage) -> Stage:
    """A sigmoid of z is the second output of a softmax of 0 and z."""
    weights, biases = np.pad(stage.weights, [(0, 0), (1, 0)]), np.pad(stage.biases, (1, 0))
    return Stage(Dense(2, "softmax"), weights, biases)
