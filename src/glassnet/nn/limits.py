"""Which layers make a network, and how large it may be."""

import math
from collections.abc import Sequence

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.nn.arrays import ANY_WIDTH, Array, Shape, shape_text
from glassnet.nn.layer import Layer
from glassnet.nn.layers.shortcut import Add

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
    for i, layer in enumerate(layers):
        if isinstance(layer, Add):
            _check_shortcut(layer, layers[:i], shapes)
        shape, output = shapes[-1], layer.output_shape(shapes[-1])
        weights = layer.weight_shape(shape)
        parameters += math.prod(weights) + weights[-1]
        values += abs(math.prod(output))
        shapes.append(output)
    if is_strip and output[0] != 1:
        raise GlassnetError(f"Layers over strips must end with a height of 1, not {output[0]}.")
    _check_limit("parameters", parameters, MAX_PARAMETERS)
    _check_limit("activations for each example", values, MAX_VALUES)
    return shapes


def check_arrays(
    layers: Sequence[Layer], shapes: list[Shape], weights: list[Array], biases: list[Array]
) -> None:
    """A user may have put in others. Lists and whole numbers become arrays of floats."""
    if not len(layers) == len(weights) == len(biases):
        raise GlassnetError("The weights, and the biases, are a list with an array for each layer.")
    for i, layer in enumerate(layers):
        size = layer.weight_shape(shapes[i])
        for name, arrays, shape in (("weights", weights, size), ("biases", biases, size[-1:])):
            if not isinstance(arrays[i], np.ndarray) or arrays[i].dtype.kind != "f":
                try:
                    arrays[i] = np.asarray(arrays[i], np.float32)
                except (TypeError, ValueError):
                    raise GlassnetError(f"{name}[{i}] must be an array of numbers.") from None
            if (found := arrays[i].shape) != shape:
                hint = " Transpose it." * (found == shape[::-1])
                raise GlassnetError(f"{name}[{i}] must be an array of {shape}, not {found}.{hint}")


def _check_shortcut(add: Add, earlier: Sequence[Layer], shapes: list[Shape]) -> None:
    name = f"Add(back={add.back})"
    if add.back > len(earlier):
        raise GlassnetError(f"{name} goes back past the input. It can go back {len(earlier)}.")
    source, shape = shapes[-1 - add.back], shapes[-1]
    if source != shape:
        raise GlassnetError(
            f"{name} would add {shape_text(source)} values to {shape_text(shape)}. The layers that"
            " a shortcut goes around must give out the shape that they take in."
        )
    if ANY_WIDTH in shape and any(layer.stride_across > 1 for layer in earlier[-add.back :]):
        raise GlassnetError(f"{name} goes around a layer that makes the strip narrower.")


def _check_limit(what: str, count: int, limit: int) -> None:
    if count > limit:
        raise GlassnetError(
            f"That network is too large: it has {count:,} {what}, and the limit is {limit:,}."
            " Use smaller layers."
        )
