"""A network's layers, in words."""

from typing import NamedTuple

from glassnet.nn import BUILT_IN_LAYERS, Add, Layer, Network, Shape
from glassnet.nn.arrays import shape_text

HEADINGS = ("layer", "", "output", "parameters")


class LayerRow(NamedTuple):
    kind: str
    description: str
    shape: Shape  # of its output
    weights: int = 0
    biases: int = 0

    @property
    def parameters(self) -> int:
        return self.weights + self.biases

    def cells(self) -> tuple[str, ...]:
        """Under the `HEADINGS`."""
        return self.kind, self.description, shape_text(self.shape), f"{self.parameters:,}"


def layer_rows(network: Network) -> list[LayerRow]:
    """The input, and then each layer."""
    parts = zip(network.layers, network.shapes[1:], network.weights, network.biases, strict=True)
    return [
        LayerRow("input", "", network.input_shape),
        *(
            LayerRow(_kind(layer), layer.describe(), shape, w.size, b.size)
            for layer, shape, w, b in parts
        ),
    ]


def layer_name(network: Network, position: int) -> str:
    """Layers of neurons are counted from 1, and so, apart from them, are the Adds."""
    count = sum(i <= position for i in network.weighted)
    if isinstance(network.layers[position], Add):
        return f"Add {sum(isinstance(x, Add) for x in network.layers[: position + 1])}"
    return f"Layer {count}" if count else "Input"


def _kind(layer: Layer) -> str:
    return layer.kind if type(layer) in BUILT_IN_LAYERS else type(layer).__name__
