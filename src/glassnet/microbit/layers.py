"""A model in the terms that a board needs: dense layers, and inputs that are off or on."""

import math
from typing import NamedTuple

from glassnet.errors import GlassnetError, entry_for
from glassnet.export.lowering import lower
from glassnet.microbit.sources import ACTIVATION_FILES
from glassnet.model import Model
from glassnet.nn import Array
from glassnet.notes import Option


class DenseLayer(NamedTuple):
    weights: Array  # (inputs, neurons)
    biases: Array
    activation: str


class Switch(NamedTuple):
    """One of the network's inputs, and what the network sees when that is 0 and when it is 1."""

    name: str
    off: float
    on: float


def has_windows(model: Model) -> bool:
    """Whether any layer is a convolution, or pools."""
    return any(step.kind != "dense" for step in lower(model.network, "A micro:bit"))


def dense_layers(model: Model) -> list[DenseLayer]:
    if has_windows(model):
        raise GlassnetError(
            "This model has convolutions or pooling, which run only on one board and do not learn"
            " there. Build it with ",
            Option("mode", "single"),
            ".",
        )
    steps = lower(model.network, "A micro:bit")
    for step in steps:
        entry_for(ACTIVATION_FILES, step.activation, "A micro:bit")
    return [DenseLayer(step.weights, step.biases, step.activation) for step in steps]


def layer_sizes(layers: list[DenseLayer]) -> tuple[int, ...]:
    return (len(layers[0].weights), *(len(layer.biases) for layer in layers))


def shape_in_words(layers: list[DenseLayer]) -> str:
    return "-".join(map(str, layer_sizes(layers)))


def switches(model: Model) -> list[Switch]:
    pixels = [Switch(f"pixel {i}", 0.0, 1.0) for i in range(math.prod(model.encoder.shape))]
    fields = model.encoder.fields
    named = (pair for f in fields for pair in zip(f.input_names(), f.levels(), strict=True))
    return [Switch(name, *levels) for name, levels in named] or pixels
