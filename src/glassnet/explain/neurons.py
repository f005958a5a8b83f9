"""One neuron at a time: what it looks for, its arithmetic, and the network without it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.explain.passes import input_gradient, responses, sources, steps_to
from glassnet.nn import Add, Array, Network
from glassnet.nn.network import Step

_ASCENT_STEPS = 24
_SILENCING_BIAS = -1e4  # so low that sigmoid and softmax give 0


class Neuron(NamedTuple):
    layer: int  # one of `network.weighted`, or an Add, whose sums are neurons with no weights
    number: int  # from 0. In a Conv layer, this is a filter


class Arithmetic(NamedTuple):
    """z = sum(inputs * weights) + bias, and a = activation(z)."""

    inputs: Array  # for a filter, the patch under it: (kernel height, kernel width, channels)
    weights: Array  # of the same shape
    bias: float
    z: float
    a: float
    activation: str
    place: tuple[int, ...]  # the filter's row and column in its feature map; () if dense


def arithmetic(network: Network, neuron: Neuron, x: Array) -> Arithmetic:
    """A neuron's sum for one example. A filter is taken at the place where it is strongest."""
    position, number = _checked(network, neuron)
    layer, steps = network.layers[position], steps_to(network, position, x[None])
    sums = steps[-1].z[0, ..., number]
    place = tuple(int(i) for i in np.unravel_index(sums.argmax(), sums.shape))
    if isinstance(layer, Add):
        inputs = np.array([steps[i].x[0][place][number] for i in (-1, -1 - layer.back)])
        weights, bias = np.ones(2), 0.0
    else:
        weights, bias = network.weights[position][..., number], network.biases[position][number]
        inputs = layer.seen(steps[-1].x)[0][place].reshape(weights.shape)
    return Arithmetic(
        inputs=inputs,
        weights=weights,
        bias=float(bias),
        z=float(sums[place]),
        a=float(steps[-1].a[0][place][number]),
        activation=layer.activation,
        place=place,
    )


def strongest_examples(network: Network, neuron: Neuron, inputs: Array, count: int = 9) -> Array:
    """The rows of `inputs` that excite a neuron most, strongest first."""
    layer, number = _checked(network, neuron)
    return np.argsort(-responses(network, layer, inputs)[:, number], kind="stable")[:count]


def effective_weights(network: Network, neuron: Neuron, inputs: Array) -> Array:
    """How each input value moves a neuron's sum, on average over a few `inputs`.

    For a first-layer dense neuron, these are exactly its weights. For a deeper one, they are the
    weights of the first-layer neuron that would come closest to it. A filter is taken at the
    middle of the picture.
    """
    layer, number = _checked(network, neuron)
    steps = steps_to(network, layer, inputs)
    mean: Array = _sum_gradient(network, steps, [number] * len(inputs)).mean(axis=0)
    return mean


def preferred_inputs(network: Network, layer: int, numbers: Sequence[int]) -> Array:
    """For each of these neurons of a layer, a picture made to excite it.

    Each starts black and climbs the gradient of the neuron's sum, between 0 and 1. It also fades
    a little at each step, so that only the values that matter to the neuron stay lit.
    """
    *_, x = ascent(network, layer, numbers)
    return x


def ascent(network: Network, layer: int, numbers: Sequence[int]) -> Iterator[Array]:
    """Those pictures after each step of their climb."""
    for number in numbers:
        _checked(network, Neuron(layer, number))
    # On a perfectly even input, ReLUs are shut and pools are tied, and no gradient gets through.
    noise = np.random.default_rng(0).uniform(0, 0.1, network.input_shape)
    x = np.broadcast_to(noise, (len(numbers), *noise.shape)).astype(np.float32)
    for step in range(_ASCENT_STEPS):
        slope = _sum_gradient(network, steps_to(network, layer, x), numbers)
        steepest = np.abs(slope).max(axis=tuple(range(1, x.ndim)), keepdims=True)
        wanted = 1.5 * slope / np.maximum(steepest, 1e-30)
        x = np.clip(x + (wanted - x) * 2 / (step + 6), 0, 1)
        yield x


def switched_off(network: Network, neurons: Iterable[Neuron]) -> Network:
    """A copy of the network in which these neurons give 0, whatever the input."""
    copy = network.copy()
    for neuron in neurons:
        layer, number = _checked(network, neuron)
        if layer not in network.weighted:
            raise GlassnetError(
                "A shortcut's sums have no weights, so they cannot be switched off."
            )
        is_zero_at_zero = not network.layers[layer].f.function(np.zeros(1)).any()
        copy.weights[layer][..., number] = 0
        copy.biases[layer][number] = 0 if is_zero_at_zero else _SILENCING_BIAS
    return copy


def feature_maps(network: Network, x: Array) -> dict[int, Array]:
    """The activations of each Conv layer and Add for one picture: (filters, height, width)."""
    steps = network.forward(x[None])
    return {i: np.moveaxis(steps[i].a[0], -1, 0) for i in sources(network) if steps[i].a.ndim == 4}


def _sum_gradient(network: Network, steps: list[Step], numbers: Sequence[int]) -> Array:
    """For example i, the gradient of the sum of neuron numbers[i] in the last of the steps."""
    delta = np.zeros_like(steps[-1].z)
    middle = tuple(length // 2 for length in delta.shape[1:-1])
    delta[(np.arange(len(delta)), *middle, np.asarray(numbers))] = 1
    return input_gradient(network, steps, delta)


def has_neuron(network: Network, neuron: Neuron) -> bool:
    layer, number = neuron
    return layer in sources(network) and 0 <= number < network.shapes[layer + 1][-1]


def _checked(network: Network, neuron: Neuron) -> Neuron:
    if not has_neuron(network, neuron):
        raise GlassnetError(f"This network has no neuron {neuron[1]} in layer {neuron[0]}.")
    return neuron
