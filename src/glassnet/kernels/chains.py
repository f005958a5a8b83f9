"""The forward pass of a *chain*: a network with depthwise layers, such as the base for photos.

It does little arithmetic for each number that it moves. So each layer is one call, which adds its
shortcut, applies its ReLU, and writes among the next layer's padding.
"""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any

import numpy as np

from glassnet.kernels.ops.chained import BLOCK, convolve
from glassnet.kernels.runtime import threads
from glassnet.kernels.runtime.driver import IN_STEPS, Call, Driver, Program
from glassnet.kernels.runtime.vectors import widest_lanes
from glassnet.kernels.stages.memory import Buffer, Parameters, padded
from glassnet.kernels.stages.windows import window_tables
from glassnet.nn import Add, Array, Conv, Depthwise, Network, Shape
from glassnet.nn.arrays import aligned_zeros, as_floats
from glassnet.nn.layers.window import Window

_Panels = dict[int, tuple[Array, Array]]  # the weights and the biases at each position
_LOWEST = {"relu": 0, "linear": -np.inf}
_MOST_SHARING = 4  # threads. A picture's last maps are too small for more


def is_chain(network: Network) -> bool:
    """Each of its shortcuts must end on the plain sums of a convolution."""
    layers, starts = network.layers, network.shortcut_starts
    sums = {i + 1 for i in network.weighted if layers[i].activation == "linear"} - starts
    return (
        Depthwise in map(type, layers)
        and 0 not in starts
        and all(layer.activation in _LOWEST for layer in layers)
        and all(
            i in sums if type(layer) is Add else type(layer) in (Conv, Depthwise)
            for i, layer in enumerate(layers)
        )
    )


class Chains:
    """Each shard takes whole pictures, with a chain of its own. Threads share a lone picture."""

    def __init__(self, network: Network, parameters: Parameters, shards: int) -> None:
        sharing = min(threads.available(), _MOST_SHARING) if shards == 1 else 1
        self._weights = {i: parameters.of_layer(i) for i in network.weighted}
        self._panels = {i: (aligned_zeros(len(w)), b) for i, (w, b) in self._weights.items()}
        self._chains = [_Chain(network, self._panels, sharing) for _ in range(shards)]
        self._shape = network.shapes[-1]
        self.prepared_layers = [i for i in self._weights if network.weights[i].flags.writeable]

    def prepare(self) -> None:
        """Lay the weights out in the order in which they are read, as few are in the cache."""
        for i, (w, b) in self._weights.items():
            lanes = widest_lanes(len(b), vectors=8)
            self._panels[i][0][:] = w.reshape(-1, len(b) // lanes, lanes).swapaxes(0, 1).ravel()

    def run(self, inputs: Array) -> Array:
        outputs = np.empty((len(inputs), *self._shape), np.float32)
        waiting, begun = iter(range(len(inputs))), dict[int, list[int]]()

        def work(shard: int) -> None:
            for i in chain(begun.get(shard, []), waiting):  # a shard that fails is tried again
                begun[shard] = [i]
                outputs[i] = self._chains[shard].run(as_floats(inputs[i]))

        threads.each_at_once(work, len(self._chains))
        return outputs


class _Framed:
    """A picture among the zeros that a window needs."""

    def __init__(self, shape: Shape, window: Window, pitch: int) -> None:
        (top, left), (height, width, channels) = window.before, shape
        size = np.add((height, width), window.before) + window.after
        self.buffer = buffer = Buffer.zeros(1, (*size.tolist(), channels), pitch)
        self.places = buffer.places(top + np.arange(height), left + np.arange(width))
        pixels = buffer.values.reshape(*size, pitch)
        self.picture = pixels[top : top + height, left : left + width, :channels]


class _Chain:
    def __init__(self, network: Network, panels: _Panels, shards: int) -> None:
        inputs = _inputs_of_layers(network)
        steps = [*_steps(network, inputs, panels, shards)]
        programs = [Program(before=calls) for calls in zip(*steps, strict=True)]
        self._driver, self._tuner = Driver(programs, 1, 1, None, IN_STEPS), threads.ThreadTuner()
        self._first, self._last = inputs[0], inputs[len(network.layers)]
        self._steps = np.zeros(len(steps), np.int64)

    def run(self, picture: Array) -> Array:
        """The result lasts until the next run."""
        self._first.picture[:] = picture
        with self._tuner.timed(self._driver.shards, 1) as count:
            self._driver.run(self._steps, self._steps, 0, 0, count)
        return self._last.picture


def _inputs_of_layers(network: Network) -> dict[int, _Framed]:
    """By position, with the output last. A spare buffer is reused, as the cache may hold it."""
    layers: Any = network.layers
    last_uses = {i - layer.back: i for i, layer in enumerate(layers) if type(layer) is Add}
    shapes, inputs, busy = network.shapes, {}, dict[_Framed, tuple[object, int]]()
    for writer, i in pairwise([-1, *network.weighted, len(layers)]):
        window = layers[i].window() if i < len(layers) else Window((1, 1), (1, 1))
        pitch = padded(shapes[i][2]) if i or type(layers[0]) is Depthwise else shapes[0][2]
        form = shapes[i], window.before, window.after, pitch
        spare = (each for each, (other, until) in busy.items() if other == form and until < writer)
        inputs[i] = next(spare, None) or _Framed(shapes[i], window, pitch)
        busy[inputs[i]] = form, last_uses.get(i, i)
    return inputs


def _steps(
    network: Network, inputs: dict[int, _Framed], panels: _Panels, shards: int
) -> Iterator[list[Call]]:
    """For each convolution, a call for each shard, which takes some of the picture's rows."""
    layers: Any = network.layers
    for i, end in pairwise(inputs):
        x, z, (w, b) = inputs[i].buffer, inputs[end], panels[i]
        is_depthwise, (height, width, _) = type(layers[i]) is Depthwise, z.picture.shape
        corners, taps = window_tables(x, layers[i].window(), (height, width), int(is_depthwise))
        shortcut, beside = aligned_zeros(len(b)), np.zeros_like(corners)
        if type(last := layers[end - 1]) is Add:
            y = inputs[end - 1 - last.back]
            shortcut, beside = y.buffer.values, y.places
        places = np.pad([corners, beside, z.places], [(0, 0), (0, -len(corners) % BLOCK)], "edge")
        blocks = np.ascontiguousarray(places.reshape(3, -1, BLOCK).swapaxes(0, 1))
        lowest = np.array([_LOWEST[last.activation]], np.float32)
        start = (convolve, widest_lanes(len(b), vectors=8), int(is_depthwise))
        sums = (x.values, taps, len(taps), w, b, len(b), shortcut, lowest, z.buffer.values)
        yield [(*start, *sums, own, len(own)) for own in np.array_split(blocks, shards)]
