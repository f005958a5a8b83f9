"""A model in the terms that a board needs: dense layers, and inputs that are off or on."""

import math
from typing import NamedTuple

from glassnet.errors import GlassnetError, entry_for
from glassnet.export.lowering import lower
from glassnet.export.programs.assembly import ACTIVATION_FILES
from glassnet.kinds.tables.sentences import without_text
from glassnet.model import Model
from glassnet.nn import Add, Array, AvgPool, Conv, Dense, Layer, MaxPool
from glassnet.notes import Option

_HAS_WINDOW: dict[type[Layer], bool] = {Dense: False, Conv: True, MaxPool: True}  # what boards run


class DenseLayer(NamedTuple):
    weights: Array  # (inputs, neurons)
    biases: Array
    activation: str


class Switch(NamedTuple):
    """One of the network's inputs, and what the network sees when that is 0 and when it is 1."""

    name: str
    off: float
    on: float


def check_layers(model: Model) -> None:
    """The boards' programs hold two layers' values at a time, and pool by taking the largest."""
    without_text(model.encoder, "a micro:bit")
    layers = [operation.layer for operation in lower(model.network)]
    for kind, lacked, remedy in (
        (Add, "shortcuts", "Train it without them"),
        (AvgPool, "average pooling", "Train it with max pooling (pool in place of avg)"),
    ):
        if any(isinstance(layer, kind) for layer in layers):
            raise GlassnetError(
                f"This model has {lacked}, which glassnet's micro:bit programs do not run."
                f" {remedy}, or export it with ",
                Option("to", "c"),
                " for a C program of your own.",
            )
    for layer in layers:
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
    return [DenseLayer(o.weights, o.biases, o.layer.activation) for o in lower(model.network)]


def layer_sizes(layers: list[DenseLayer]) -> tuple[int, ...]:
    return (len(layers[0].weights), *(len(layer.biases) for layer in layers))


def shape_in_words(layers: list[DenseLayer]) -> str:
    return "-".join(map(str, layer_sizes(layers)))


def switches(model: Model) -> list[Switch]:
    pixels = [Switch(f"pixel {i}", 0.0, 1.0) for i in range(math.prod(model.encoder.shape))]
    fields = without_text(model.encoder, "a micro:bit")
    named = (pair for f in fields for pair in zip(f.input_names(), f.levels(), strict=True))
    return [Switch(name, *levels) for name, levels in named] or pixels
