"""Which layers make a network, and how large it may be."""

import math
from collections.abc import Sequence

from glassnet.errors import GlassnetError
from glassnet.nn.arrays import ANY_WIDTH, Shape
from glassnet.nn.layer import Layer

MAX_LAYERS = 1_000
MAX_PARAMETERS = 50_000_000
MAX_VALUES = 50_000_000  # held at once for one example


def checked_shapes(input_shape: Shape, layers: Sequence[Layer]) -> list[Shape]:
    """Check that the layers fit each other and the limits, before anything is allocated."""
    is_strip = len(input_shape) == 3 and input_shape[1] == ANY_WIDTH
    if len(input_shape) not in (1, 3) or min(input_shape[::2] if is_strip else input_shape) < 1:
        raise GlassnetError(f"An input is (features,) or (height, width, channels): {input_shape}.")
    if not 0 < len(layers) <= MAX_LAYERS:
        raise GlassnetError(f"A network has 1 to {MAX_LAYERS:,} layers, not {len(layers):,}.")
    if any(layer.activation == "softmax" for layer in layers[:-1]):
        raise GlassnetError("Only the last layer can have the softmax activation.")

    shapes, parameters, values = [tuple(input_shape)], 0, 0
    for layer in layers:
        shape, output = shapes[-1], layer.output_shape(shapes[-1])
        weights = layer.weight_shape(shape)
        parameters += math.prod(weights) + weights[-1]
        values += abs(math.prod(output))
        shapes.append(output)
    if 0 in weights:
        raise GlassnetError("The last layer must be one with neurons, such as Dense or Conv.")
    if is_strip and output[0] != 1:
        raise GlassnetError(f"Layers over strips must end with a height of 1, not {output[0]}.")
    _check_limit("parameters", parameters, MAX_PARAMETERS)
    _check_limit("activations for each example", values, MAX_VALUES)
    return shapes


def _check_limit(what: str, count: int, limit: int) -> None:
    if count > limit:
        raise GlassnetError(
            f"That network is too large: it has {count:,} {what}, and the limit is {limit:,}."
            " Use smaller layers."
        )
