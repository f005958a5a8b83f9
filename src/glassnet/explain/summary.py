"""A model's layers, inputs and outputs, in words."""

from typing import NamedTuple

from glassnet.data.decoders import NumberDecoder, SequenceDecoder
from glassnet.data.encoders import NumbersEncoder
from glassnet.data.tables.encoder import CategoryColumn, TableEncoder
from glassnet.model import Model
from glassnet.nn import Network, Shape


class LayerRow(NamedTuple):
    kind: str
    description: str
    shape: Shape  # of its output
    weights: int = 0
    biases: int = 0

    @property
    def parameters(self) -> int:
        return self.weights + self.biases


def layer_rows(network: Network) -> list[LayerRow]:
    """The input, and then each layer."""
    parts = zip(network.layers, network.shapes[1:], network.weights, network.biases, strict=True)
    return [
        LayerRow("input", "", network.input_shape),
        *(
            LayerRow(layer.kind, layer.describe(), shape, w.size, b.size)
            for layer, shape, w, b in parts
        ),
    ]


def input_names(model: Model) -> list[str]:
    """A name for each of the network's inputs, or none if they are a picture."""
    encoder, names = model.encoder, []
    if isinstance(encoder, NumbersEncoder):
        return list(encoder.names)
    for column in encoder.columns if isinstance(encoder, TableEncoder) else ():
        if isinstance(column, CategoryColumn):
            names += [f"{column.name} = {category}" for category in column.categories]
        else:
            names.append(column.name)
    return names


def output_names(model: Model) -> list[str]:
    decoder = model.decoder
    if isinstance(decoder, NumberDecoder):
        return [decoder.name]
    if isinstance(decoder, SequenceDecoder):
        return ["blank", *decoder.alphabet]
    return [str(name) for name in decoder.names]
