"""The compiled layers that slide a window: convolutions and pooling."""

from collections.abc import Sequence

import numpy as np

from glassnet.kernels.ops import conv_pool
from glassnet.kernels.ops.copying import scatter
from glassnet.kernels.ops.pooling import pool, unpool
from glassnet.kernels.runtime.driver import Call
from glassnet.kernels.runtime.processors import HOST
from glassnet.kernels.runtime.vectors import LANES, widest_lanes
from glassnet.kernels.sparse import convolution as sparse_convolution
from glassnet.kernels.stages.compiled_layer import CompiledLayer, Matrix, Neurons, Place
from glassnet.kernels.stages.memory import Buffer, padded
from glassnet.kernels.stages.winograd_conv import WinogradConv
from glassnet.nn import Array, AvgPool, Conv, MaxPool
from glassnet.nn.arrays import aligned_zeros
from glassnet.nn.layers.window import Pair, Window

_POOLED_WINDOWS = 96  # at a time


def compiled_conv(layer: Conv, place: Place) -> CompiledLayer:
    return CompiledConvPool(layer, place.pool, place) if place.pool else CompiledConv(layer, place)


class CompiledConv(Neurons):
    def __init__(self, layer: Conv, place: Place) -> None:
        self.window = window = layer.window()
        x, weights = place.x, place.weights
        places = window.places((x.height, x.width, x.channels))
        output = x.resized(*places, layer.filters, padded(layer.filters))
        framing, framed = _padded(x, window)
        matrix = Matrix(framed.values, *window_tables(framed, window, places), output.pixels)
        super().__init__(x, matrix, output, weights)
        self.winograd, self.remembers = None, [framed]
        if WinogradConv.suits(window, framed, output, place.is_learning, is_pooled=False):
            self.winograd = WinogradConv(framed, (0, 0), output, place.is_learning)
            self.before, self.forward = self.winograd.times(weights.w, weights.b)
        self.forward = framing + self.forward

    def add_gradients(self, delta: Buffer) -> list[Call]:
        if not self.winograd or self.winograd.overlaps:  # those deltas would count twice
            return super().add_gradients(delta)
        products = self.winograd.add_gradient(delta, self.weights.gradient_w)
        return [*products, self.weights.bias_gradient(delta)]

    def backward(self, delta: Buffer, before: list[Call]) -> tuple[list[Call], Buffer]:
        """Another convolution: of delta, spaced out by the stride, with the window flipped."""
        x, window, gradient = self.x, self.window, self.x.zeros_like()
        reach = (window.span(0) - 1, window.span(1) - 1)
        size = np.add((x.height, x.width), window.before) + np.maximum(reach, window.after)
        framing, framed = _frame(delta, size, reach, window.stride, delta.pitch)
        places = framed.places(
            *(np.arange(n) + at for n, at in zip((x.height, x.width), window.before, strict=True))
        )
        down, across = _tap_offsets(window)
        taps = framed.taps(down[::-1], across[::-1])

        blocks = np.arange(np.prod(window.size)) * delta.channels * x.pitch
        columns = (blocks[:, None] + np.arange(x.channels)).ravel()
        transposed = self._transposed(columns, x.pitch, len(taps) * x.pitch, before)
        bias = aligned_zeros(x.pitch)
        if WinogradConv.suits(window, framed, gradient, is_learning=True, is_pooled=False):
            winograd = WinogradConv(framed, window.before, gradient, is_learning=True)
            transforms, products = winograd.times(transposed, bias, is_reversed=True)
            before += transforms
        else:
            matrix = Matrix(framed.values, places, taps, x.pixels)
            products = [matrix.times(transposed, bias, gradient.values)]
        return framing + products, gradient


class CompiledConvPool(Neurons):
    """It pools the sums, which an activation that only rises cannot tell from pooling after it."""

    def __init__(self, layer: Conv, pooling: MaxPool, place: Place) -> None:
        self.window = window = layer.window()
        x, weights, tile = place.x, place.weights, pooling.window().size
        tiles = pooling.output_shape(layer.output_shape((x.height, x.width, x.channels)))[:2]
        output = x.resized(tiles[0], tiles[1], layer.filters, padded(layer.filters))
        framing, self.framed = _padded(x, window)
        corners = self.framed.places(*_grid(tiles, np.multiply(window.stride, tile).tolist()))
        moves = _grid(tile, window.stride)
        places = (corners[:, None] + self.framed.taps(*moves, channels=1)).ravel()
        taps, area = self.framed.taps(*_tap_offsets(window)), tile[0] * tile[1]
        super().__init__(x, Matrix(self.framed.values, places, taps, 0), output, weights)
        self.winners, width = output.zeros_like(), output.pitch
        results = (width, output.values, self.winners.values)
        self._pooled = conv_pool.Pooled(self.framed.values, places, output.pixels, area, *results)
        windows = places[:area, None] + taps
        suits = WinogradConv.suits(window, self.framed, output, place.is_learning, is_pooled=True)
        if suits and tile == (2, 2):
            winograd = WinogradConv(self.framed, (0, 0), output, place.is_learning, self.winners)
            self.before, products = winograd.times(weights.w, weights.b)
        elif sparse_convolution.suits(windows):
            self.before, products = sparse_convolution.calls(self._pooled, windows, weights)
        else:
            block = max(1, _POOLED_WINDOWS // area)
            patches = (widest_lanes(width, vectors=8), *self._pooled, taps, len(taps))
            room = aligned_zeros(block * area * width)
            products = [(conv_pool.convolve, *patches, *weights[:2], room, block)]
        self.forward = framing + products
        self._pieces, self.remembers = _Pieces(taps), [self.framed, self.winners]
        self._sums = aligned_zeros(layer.filters * self._pieces.size)  # the gradient, transposed
        self._has_passed_back = False

    def add_gradients(self, delta: Buffer) -> list[Call]:
        """One kernel finds both gradients, so after `backward` little is left to do."""
        nothing, pieces = aligned_zeros(LANES), self._pieces
        calls = [] if self._has_passed_back else [self._backward(delta, nothing, nothing, 0, 0)]
        columns = (pieces.size, pieces.columns, len(pieces.columns), delta.channels)
        target = (self.weights.gradient_w, delta.pitch)
        calls.append((conv_pool.add_transposed, self._sums, *columns, *target))
        return [*calls, self.weights.bias_gradient(delta)]

    def backward(self, delta: Buffer, before: list[Call]) -> tuple[list[Call], Buffer]:
        x, framed, pieces = self.x, self.framed.zeros_like(), self._pieces
        transposed = self._transposed(pieces.columns, pieces.size, self._sums.size, before)
        size = framed.height * x.width // x.steps * x.pitch if x.is_strip else framed.size
        extra = framed.values.size - size * (x.steps or x.examples)
        calls = [self._backward(delta, transposed, framed.values, size, extra)]
        self._has_passed_back = True
        if self.framed is x:
            return calls, framed
        top, left = self.window.before
        places = framed.places(top + np.arange(x.height), left + np.arange(x.width))
        gradient, tiles = x.zeros_like(), (places, x.pixels, np.zeros(1, np.int64), 1, x.pitch)
        unframing = (pool, 0, framed.values, gradient.values, *tiles)  # each tile is one pixel
        return [*calls, unframing], gradient

    def _backward(self, delta: Buffer, *for_x: Array | int) -> Call:
        pieces, pooled = self._pieces, self._pooled._replace(z=delta.values)
        patches = (pieces.lanes, *pooled, pieces.starts, pieces.count, delta.channels)
        lists = (np.zeros(conv_pool.LISTED_TILES, np.int64), aligned_zeros(conv_pool.LISTED_TILES))
        return conv_pool.backward, *patches, *lists, self._sums, pieces.size, *for_x


class _Pieces:
    """Vectors that cover a patch. Laid end to end, they have tap k at columns[k]."""

    def __init__(self, taps: Array) -> None:
        covers = {n: sparse_convolution.cover(taps, n) for n in conv_pool.piece_lanes(HOST)}
        self.lanes = min(covers, key=lambda lanes: (len(covers[lanes]) * lanes, -lanes))
        starts, self.count = np.array(covers[self.lanes], np.int64), len(covers[self.lanes])
        piece = np.searchsorted(starts, taps, side="right") - 1
        self.columns = piece * self.lanes + taps - starts[piece]
        self.starts = np.pad(starts, (0, -self.count % conv_pool.PIECES_AT_ONCE))
        self.size = padded(len(self.starts) * self.lanes)


class CompiledPool(CompiledLayer):
    def __init__(self, layer: MaxPool | AvgPool, place: Place) -> None:
        framing, x = in_whole_vectors(place.x)
        window = layer.window()
        places = window.places((x.height, x.width, x.channels))
        self.x, self.output = x, x.resized(*places, x.channels, x.pitch)
        corners, taps = window_tables(x, window, places, channels=1)
        tiles = (corners, self.output.pixels, taps, len(taps), x.pitch)
        self.arguments = (int(isinstance(layer, AvgPool)), x.values, self.output.values, *tiles)
        self.forward, self.remembers = [*framing, (pool, *self.arguments)], [x]

    def backward(self, delta: Buffer, before: list[Call]) -> tuple[list[Call], Buffer]:
        gradient = self.x.zeros_like()
        return [(unpool, *self.arguments, delta.values, gradient.values)], gradient


def in_whole_vectors(x: Buffer) -> tuple[list[Call], Buffer]:
    """The dataset's own pixels are not yet padded."""
    return _frame(x, np.array([x.height, x.width]), (0, 0), (1, 1), padded(x.pitch))


def _grid(counts: Sequence[int], gaps: Sequence[int]) -> tuple[Array, Array]:
    """Evenly spaced rows and columns."""
    return np.arange(counts[0]) * gaps[0], np.arange(counts[1]) * gaps[1]


def _tap_offsets(window: Window) -> tuple[Array, Array]:
    return _grid(window.size, window.dilation)


def window_tables(
    x: Buffer, window: Window, places: Pair, channels: int | None = None
) -> tuple[Array, Array]:
    rows, columns = _tap_offsets(window)
    return x.places(*_grid(places, window.stride)), x.taps(rows, columns, channels)


def _padded(x: Buffer, window: Window) -> tuple[list[Call], Buffer]:
    size = np.add((x.height, x.width), window.before) + window.after
    return _frame(x, size, window.before, (1, 1), x.pitch)


def _frame(
    x: Buffer, size: Array, corner: tuple[int, int], spacing: tuple[int, int], pitch: int
) -> tuple[list[Call], Buffer]:
    """x among zeros, in a picture of `size`, with its pixels `spacing` apart from `corner` on."""
    height, width = map(int, size)
    if (height, width, pitch) == (x.height, x.width, x.pitch):
        return [], x
    framed = x.resized(height, width, x.channels, pitch)
    rows = corner[0] + np.arange(x.height) * spacing[0]
    columns = corner[1] + np.arange(x.width) * spacing[1]
    places = framed.places(rows, columns)
    if not x.is_strip and (spacing[1], pitch) == (1, x.pitch):  # so a whole row is one copy
        starts = places[:: x.width].copy()
        return [(scatter, x.values, x.height, x.width * pitch, framed.values, starts, 0)], framed
    tail = framed.values.size - int(places[-1]) - pitch if x.is_strip else 0
    return [(scatter, x.values, x.pixels, x.pitch, framed.values, places, tail)], framed
