"""A model in the terms that a board needs: dense layers, and inputs that are off or on."""

import math
from typing import NamedTuple

import numpy as np

from glassnet.errors import GlassnetError, entry_for
from glassnet.export.lowering import Operation, lower
from glassnet.export.programs.assembly import ACTIVATION_FILES
from glassnet.kinds.tables.sentences import without_text
from glassnet.model import Model
from glassnet.nn import Add, Array, AvgPool, Conv, Dense, MaxPool
from glassnet.notes import Option

# The layers that boards run.
_HAS_WINDOW: dict[type, bool] = {Dense: False, Add: False, Conv: True, MaxPool: True, AvgPool: True}


class DenseLayer(NamedTuple):
    """A shortcut is one that passes its input on, and adds the output of an earlier layer."""

    weights: Array  # (inputs, neurons)
    biases: Array
    activation: str
    earlier: int | None = None  # that layer's number, where 0 is the network's input


class Switch(NamedTuple):
    """One of the network's inputs, and what the network sees when that is 0 and when it is 1."""

    name: str
    off: float
    on: float


def check_layers(model: Model) -> None:
    without_text(model.encoder, "a micro:bit")
    for layer in (operation.layer for operation in lower(model.network)):
        entry_for(_HAS_WINDOW, type(layer), "A micro:bit")
        entry_for(ACTIVATION_FILES, layer.activation, "A micro:bit")


def has_windows(model: Model) -> bool:
    """Whether any layer is a convolution, or pools."""
    return any(_HAS_WINDOW[type(operation.layer)] for operation in lower(model.network))


def dense_layers(model: Model) -> list[DenseLayer]:
    if has_windows(model):
        raise GlassnetError(
            "This model has convolutions or pooling, which run only on one board and do not learn"
            " there. Build it with ",
            Option("mode", "single"),
            ".",
        )
    return [*map(_as_dense, lower(model.network))]


def _as_dense(operation: Operation) -> DenseLayer:
    activation, size = operation.layer.activation, operation.output.shape[0]
    if isinstance(operation.layer, Add):
        return DenseLayer(np.eye(size), np.zeros(size), activation, operation.inputs[1].number)
    return DenseLayer(operation.weights, operation.biases, activation)


def shortcuts(layers: list[DenseLayer]) -> dict[int, int]:
    """For each layer that is one, the layer whose output it adds."""
    return {n: layer.earlier for n, layer in enumerate(layers, 1) if layer.earlier is not None}


def layer_sizes(layers: list[DenseLayer]) -> tuple[int, ...]:
    return (len(layers[0].weights), *(len(layer.biases) for layer in layers))


def shape_in_words(layers: list[DenseLayer]) -> str:
    return "-".join(map(str, layer_sizes(layers)))


def switches(model: Model) -> list[Switch]:
    pixels = [Switch(f"pixel {i}", 0.0, 1.0) for i in range(math.prod(model.encoder.shape))]
    # A kit names hashed categories as a file does, without the words that have been met.
    fields = [f.model_validate(dict(f)) for f in without_text(model.encoder, "a micro:bit")]
    named = (pair for f in fields for pair in zip(f.input_names(), f.levels(), strict=True))
    return [Switch(name, *levels) for name, levels in named] or pixels
