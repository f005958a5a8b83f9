"""How the compiled engine lays out activations and parameters."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.array_utils import byte_bounds

from glassnet.kernels.runtime.vectors import LANES
from glassnet.nn import Array, Dense, Network
from glassnet.nn.arrays import aligned_zeros


def padded(width: int) -> int:
    return -(-width // LANES) * LANES


def matrix_of_zeros(height: int, width: int) -> Array:
    return aligned_zeros(height * width).reshape(height, width)


@dataclass(frozen=True)
class Buffer:
    """A chunk's values as (examples, height, width, pitch), of which `channels` a pixel are real.

    A dense layer's output is a picture of one pixel. Flatten thus moves nothing. A strip is one
    example, as wide as the widest, and is stored column by column so that it can end anywhere.
    Its `steps` are the columns that the network's last layer makes of it. Other buffers have none.
    """

    values: Array
    examples: int
    height: int
    width: int
    channels: int
    pitch: int
    steps: int

    @classmethod
    def zeros(cls, examples: int, shape: tuple[int, ...], pitch: int, steps: int = 0) -> "Buffer":
        height, width, channels = (1, 1, *shape)[-3:]
        size = examples * height * width * pitch
        # A vector that begins in the last pixel may be read whole.
        values = aligned_zeros(size + LANES * bool(pitch % LANES))[:size]
        return cls(values, examples, height, width, channels, pitch, steps)

    def resized(self, height: int, width: int, channels: int, pitch: int) -> "Buffer":
        return Buffer.zeros(self.examples, (height, width, channels), pitch, self.steps)

    def zeros_like(self) -> "Buffer":
        return self.resized(self.height, self.width, self.channels, self.pitch)

    @property
    def is_strip(self) -> bool:
        return self.steps > 0

    @property
    def pixels(self) -> int:
        """For each unit of `chunk.count`: an example, or one step of a strip."""
        return self.height * self.width // max(self.steps, 1)

    @property
    def size(self) -> int:
        return self.pixels * self.pitch

    def places(self, rows: Array, columns: Array) -> Array:
        """Where those pixels are, in every example, in the order in which they are stored."""
        if self.is_strip:
            return _sums(columns * self.height, rows) * self.pitch
        examples = np.arange(self.examples) * self.height * self.width
        return _sums(examples, rows * self.width, columns) * self.pitch

    def real_places(self) -> Array:
        """Of the numbers that are not padding, for one unit of `chunk.count`."""
        return _sums(np.arange(self.pixels) * self.pitch, np.arange(self.channels))

    def taps(self, rows: Array, columns: Array, channels: int | None = None) -> Array:
        """How far each real number of those pixels is from pixel (0, 0)."""
        down, across = (1, self.height) if self.is_strip else (self.width, 1)
        pixels = _sums(rows * down, columns * across) * self.pitch
        return _sums(pixels, np.arange(channels or self.channels))


class Parameters:
    """All of a network's parameters in one array: padded weight matrices, and then the biases.

    If it `borrows`, weights that need no padding stay in the network's own arrays. For a `few`
    examples those of any dense layer do, as watching a copy would cost more than unaligned rows.
    """

    def __init__(self, network: Network, borrows: bool = False, few: bool = False) -> None:
        self._template = network.part(0)  # which checks the shapes
        weights, biases = self._template.weights, self._template.biases
        self._shapes = {
            i: (weights[i][..., 0].size, padded(len(biases[i]))) for i in network.weighted
        }

        sizes = [rows * pitch for rows, pitch in self._shapes.values()]
        sizes += [pitch for _, pitch in self._shapes.values()]
        ends = np.cumsum(sizes).tolist()
        spans = [slice(end - size, end) for end, size in zip(ends, sizes, strict=True)]
        self.weight_spans = dict(zip(self._shapes, spans, strict=False))
        self.bias_spans = dict(zip(self._shapes, spans[len(self._shapes) :], strict=True))
        self.values = aligned_zeros(ends[-1])
        self._borrowed = {
            i: weights[i].ravel()
            for i in self._shapes
            if borrows and _is_readable(weights[i], few and type(network.layers[i]) is Dense)
        }
        self.copied_layers = [i for i in self._shapes if i not in self._borrowed]
        self.load(network)

    def of_layer(self, i: int, values: Array | None = None) -> tuple[Array, Array]:
        """Its weights and its biases, or their stretches of another array such as the gradient."""
        values = self.values if values is None else values
        w, b = values[self.weight_spans.get(i, slice(0))], values[self.bias_spans.get(i, slice(0))]
        return self._borrowed.get(i, w), b

    def load(self, network: Network) -> None:
        for i in self._shapes:
            w, b = self._real_parts(i)
            b[:] = network.biases[i]
            if i not in self._borrowed:
                w[:] = network.weights[i].reshape(w.shape)

    def network(self) -> Network:
        network = self._template.copy()
        for i in self._shapes:
            w, b = self._real_parts(i)
            network.weights[i] = w.astype(np.float32).reshape(network.weights[i].shape)
            network.biases[i] = b.copy()
        return network

    def _real_parts(self, i: int) -> tuple[Array, Array]:
        neurons = len(self._template.biases[i])
        matrix = self.values[self.weight_spans[i]].reshape(self._shapes[i])
        return matrix[:, :neurons], self.values[self.bias_spans[i]][:neurons]


def _is_readable(w: Array, unpadded: bool) -> bool:
    """An unpadded row's last vector reads on into the next row, for sums that nothing uses.

    So the last row must have some spare memory after it.
    """
    owner, spare = w.base, 0
    if unpadded and isinstance(owner, np.ndarray) and owner.flags.owndata:
        spare = byte_bounds(owner)[1] - byte_bounds(w)[1]
    is_plain = w.dtype == np.float32 and w.flags.c_contiguous and w.flags.aligned
    return is_plain and spare >= -w.shape[-1] % LANES * w.itemsize


def _sums(*axes: Array) -> Array:
    """Every sum of one number from each list, with the last list changing fastest."""
    return np.asarray(sum(np.ix_(*axes)), np.int64).ravel()
