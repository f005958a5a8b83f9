"""A trained network as the few operations that ONNX, C and the boards each have to write."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from glassnet.errors import entry_for
from glassnet.nn import Array, Conv, Dense, Dropout, Flatten, Layer, MaxPool, Network, Shape
from glassnet.nn.window import Window

Kind = Literal["dense", "conv", "pool"]


class Operation(NamedTuple):
    kind: Kind
    window: Window
    position: int  # of its layer in the network
    about: str
    input_shape: Shape  # a dense operation may get a picture, which it takes row by row
    output_shape: Shape
    weights: Array
    biases: Array
    activation: str


# None is for a layer that does nothing once training is over.
_OPERATIONS: dict[type[Layer], Callable[[Any], tuple[Kind, Window]] | None] = {
    Dense: lambda layer: ("dense", Window((1, 1), (1, 1))),
    Conv: lambda layer: ("conv", layer.window()),
    MaxPool: lambda layer: ("pool", layer.window()),
    Flatten: None,
    Dropout: None,
}


def lower(network: Network, back_end: str) -> list[Operation]:
    operations, shapes = [], network.shapes
    shape = shapes[0]
    for i, layer in enumerate(network.layers):
        if operation := entry_for(_OPERATIONS, type(layer), back_end):
            kind, window = operation(layer)
            sizes, numbers = (shape, shapes[i + 1]), (network.weights[i], network.biases[i])
            operations.append(
                Operation(kind, window, i, layer.describe(), *sizes, *numbers, layer.activation)
            )
            shape = shapes[i + 1]
    return operations
