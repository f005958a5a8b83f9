"""The compiled layers of a transformer: embedding, normalisation and attention."""

import numpy as np

from glassnet.kernels.ops import attention, products, tokens
from glassnet.kernels.runtime.driver import Call
from glassnet.kernels.runtime.vectors import LANES, widest_lanes
from glassnet.kernels.stages.compiled_layer import CompiledLayer, Place
from glassnet.kernels.stages.memory import Buffer, padded
from glassnet.kernels.stages.windows import in_whole_vectors
from glassnet.nn import Attention, Embedding, RMSNorm
from glassnet.nn.arrays import aligned_copy, aligned_zeros
from glassnet.nn.layers.attention import turns


class CompiledEmbedding(CompiledLayer):
    def __init__(self, layer: Embedding, place: Place) -> None:
        x, self.weights = place.x, place.weights
        self.output = z = x.resized(1, x.width, layer.width, padded(layer.width))
        gain = np.array([layer.gain], np.float32)
        self._tables = (x.values, x.width, layer.span, layer.tokens, gain, z.pitch)
        self.forward = [(tokens.embed, 0, *self._tables, *self.weights[:2], z.values)]

    def add_gradients(self, delta: Buffer) -> list[Call]:
        adding = (tokens.embed, 1, *self._tables, *self.weights[2:], delta.values)
        return [adding, self.weights.bias_gradient(delta)]


class CompiledRMSNorm(CompiledLayer):
    knows_places = True

    def __init__(self, layer: RMSNorm, place: Place) -> None:
        framing, x = in_whole_vectors(place.x)
        self.output, self.weights = x.zeros_like(), place.weights
        shrinks = aligned_zeros(padded(x.values.size // x.pitch))
        real = (np.arange(x.pitch) < x.channels).astype(np.float32)
        self._shared = (x.values, x.pixels, x.pitch, x.channels, self.weights.w, shrinks, real)
        scaling = (tokens.normalise, *self._shared, self.weights.b, self.output.values)
        self.forward = [*framing, scaling]

    def add_gradients(self, delta: Buffer) -> list[Call]:
        gains = (tokens.add_gain_gradient, *self._shared, delta.values, self.weights.gradient_w)
        return [gains, self.weights.bias_gradient(delta)]

    def backward(self, delta: Buffer, before: list[Call]) -> tuple[list[Call], Buffer]:
        gradient = delta.zeros_like()
        return [(tokens.normalise_back, *self._shared, delta.values, gradient.values)], gradient


class _Tiled:
    """A buffer's numbers in tiles, as kernels.ops.attention describes."""

    def __init__(self, plain: Buffer) -> None:
        self._plain, self.tiles = plain, padded(plain.width) // LANES
        self.pitch = padded(plain.channels) * LANES
        self.values = aligned_zeros(plain.examples * self.tiles * self.pitch)
        place = np.arange(self.tiles * LANES, dtype=np.int64)
        self.places = place // LANES * self.pitch + place % LANES
        texts = np.arange(plain.examples, dtype=np.int64)[:, None] * plain.width
        self._rows = np.where(place < plain.width, (texts + place) * plain.pitch, -1)

    def fill(self) -> Call:
        targets = np.arange(0, self.values.size, self.pitch, dtype=np.int64)
        tables = (self._rows, targets, len(targets), self._plain.channels)
        return products.transpose, self._plain.values, *tables, self.values, LANES

    def hand_back(self) -> list[Call]:
        """A text's last tile may have fewer places than the others."""
        plain, rows = self._plain, self._rows.reshape(-1, LANES)
        lengths, calls = (rows >= 0).sum(axis=1), list[Call]()
        vectors = np.arange(0, self.values.size, LANES, dtype=np.int64).reshape(len(rows), -1)
        for length in set(lengths.tolist()):
            chosen = lengths == length
            targets = rows[chosen, :1] + np.arange(0, plain.pitch, LANES)
            tables = (vectors[chosen], targets, targets.size, length)
            calls.append((products.transpose, self.values, *tables, plain.values, plain.pitch))
        return calls


class CompiledAttention(CompiledLayer):
    knows_places = True

    def __init__(self, layer: Attention, place: Place) -> None:
        self.x = x = place.x
        self.output = x.resized(1, x.width, x.channels // 3, padded(x.channels // 3))
        inputs, z, size = _Tiled(x), _Tiled(self.output), self.output.channels // layer.heads
        self._sizes = (z.tiles, layer.heads, size, inputs.pitch, z.pitch)
        # Shrinking both queries and keys as they turn saves dividing the scores.
        self._cos, self._sin = (
            aligned_copy(table.reshape(z.tiles, LANES, -1).swapaxes(1, 2) / size**0.25)
            for table in turns(0, z.tiles * LANES, size)
        )
        self._square = (z.tiles * LANES) ** 2
        channels = np.arange(max(size, LANES), dtype=np.int64) * LANES
        weights = aligned_zeros(x.examples * layer.heads * self._square)
        tables = (inputs.values, inputs.places, channels, aligned_zeros(LANES), weights)
        self._shared = (widest_lanes(LANES, vectors=8), *self._sizes, *tables)
        self.forward = [
            inputs.fill(),
            (attention.rotate, *self._sizes, inputs.values, self._cos, self._sin),
            (attention.attend, *self._shared, z.values, np.arange(LANES, dtype=np.float32)),
            *z.hand_back(),
        ]

    def backward(self, delta: Buffer, before: list[Call]) -> tuple[list[Call], Buffer]:
        gradient = self.x.zeros_like()
        given, found, scratch = _Tiled(delta), _Tiled(gradient), aligned_zeros(2 * self._square)
        arrays = (given.values, given.places, found.values, scratch)
        return [
            given.fill(),
            (attention.attend_back, *self._shared, *arrays),
            (attention.rotate, *self._sizes, found.values, self._cos, -self._sin),
            *found.hand_back(),
        ], gradient
