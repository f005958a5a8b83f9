"""3x3 convolution by Winograd's method: 16 multiplications for a tile of 2x2 outputs, not 36.

A 4x4 patch of x and the 3x3 weights are each mixed into 16 *planes*. Planes are multiplied
pairwise, as matrices over the channels, and the 16 products are mixed into the 4 outputs.
See Lavin and Gray, "Fast Algorithms for Convolutional Neural Networks", where this is F(2x2, 3x3).
"""

from typing import Annotated, Any

import numpy as np

from glassnet.kernels.kernel import Kernel
from glassnet.kernels.memory import aligned_zeros
from glassnet.kernels.parameters import Chunk, Floats, Longs
from glassnet.kernels.pointers import skip
from glassnet.kernels.pooling import challenge
from glassnet.kernels.products import ProductLanes, product
from glassnet.kernels.vectors import LANES, load_like, store, zeros
from glassnet.nn import Array

_OneRegister = Annotated[int, lambda processor: [processor.register_lanes]]

PLANES = 16
BLOCK = 24  # tiles at a time, so that their planes stay in the cache
_LINE = np.array([[1, 0, 0], [0.5, 0.5, 0.5], [0.5, -0.5, 0.5], [0, 0, 1]], np.float32)
MIX = np.kron(_LINE, _LINE)  # (planes, taps): what makes the weights' planes


def plane_size(pitch: int) -> int:
    """The odd line keeps the planes from competing for the same sets of the cache."""
    return BLOCK * pitch + LANES


def workspace(pitch: int, width: int) -> tuple[Array, ...]:
    """The last arguments of both kernels: two tables, and planes for each side."""
    starts, numbers = np.arange(BLOCK, dtype=np.int64) * pitch, np.arange(pitch, dtype=np.int64)
    return starts, numbers, *(aligned_zeros(PLANES * plane_size(n)) for n in (pitch, width))


def _mixed(a: Any, b: Any, c: Any, d: Any) -> Any:
    return a - c, b + c, c - b, b - d


def _four(zero: Any, values: Floats, gap: int) -> Any:
    first, second = load_like(zero, values, 0), load_like(zero, values, gap)
    return first, second, load_like(zero, values, 2 * gap), load_like(zero, values, 3 * gap)


def _store_four(values: Floats, gap: int, vectors: Any) -> None:
    store(values, 0, vectors[0])
    store(values, gap, vectors[1])
    store(values, 2 * gap, vectors[2])
    store(values, 3 * gap, vectors[3])


def _mixed_row(zero: Any, values: Floats, across: int) -> Any:
    a, b, c, d = _four(zero, values, across)
    return _mixed(a, b, c, d)


def _mix_patch(zero: Any, x: Floats, down: int, across: int, planes: Floats, size: int) -> None:
    a, b = _mixed_row(zero, x, across), _mixed_row(zero, skip(x, down), across)
    c, d = _mixed_row(zero, skip(x, 2 * down), across), _mixed_row(zero, skip(x, 3 * down), across)
    _store_four(planes, 4 * size, _mixed(a[0], b[0], c[0], d[0]))
    _store_four(skip(planes, size), 4 * size, _mixed(a[1], b[1], c[1], d[1]))
    _store_four(skip(planes, 2 * size), 4 * size, _mixed(a[2], b[2], c[2], d[2]))
    _store_four(skip(planes, 3 * size), 4 * size, _mixed(a[3], b[3], c[3], d[3]))


def _unmixed(vectors: Any) -> Any:
    a, b, c, d = vectors
    return a + b + c, b - c - d


def _unmix_tile(zero: Any, planes: Floats, size: int) -> Any:
    """The tile's four outputs, row by row."""
    a, b = (
        _unmixed(_four(zero, planes, 4 * size)),
        _unmixed(_four(zero, skip(planes, size), 4 * size)),
    )
    c = _unmixed(_four(zero, skip(planes, 2 * size), 4 * size))
    d = _unmixed(_four(zero, skip(planes, 3 * size), 4 * size))
    return _unmixed((a[0], b[0], c[0], d[0])) + _unmixed((a[1], b[1], c[1], d[1]))


def _blamed(a: Any, b: Any) -> Any:
    """`_unmixed`, backwards."""
    return a, a + b, a - b, 0 - b


@Kernel
def convolve(
    chunk: Chunk,
    rows: Longs,
    lanes: ProductLanes,
    step: _OneRegister,
    x: Floats,
    corners: Longs,
    down: int,
    across: int,
    channels: int,
    pitch: int,
    width: int,
    order: Longs,
    z: Floats,
    z_places: Longs,
    weight_planes: Floats,
    bias: Floats,
    winners: Floats,
    is_pooled: int,
    starts: Longs,
    numbers: Longs,
    x_planes: Floats,
    z_planes: Floats,
) -> None:
    """Tile t reads x from corners[t], and writes z at z_places[4t : 4t + 4].

    If it is pooled, z gets only its largest output, and `winners` says which that was.
    """
    zero, x_size, z_size = zeros(step), plane_size(pitch), plane_size(width)
    for first in range(0, order[0], BLOCK):
        count, tiles = min(BLOCK, order[0] - first), skip(order, 1 + first)
        for i in range(count):
            for at in range(0, channels, step):
                patch = skip(x, corners[tiles[i]] + at)
                _mix_patch(zero, patch, down, across, skip(x_planes, i * pitch + at), x_size)
        for plane in range(PLANES):
            a, b = skip(x_planes, plane * x_size), skip(weight_planes, plane * channels * width)
            c = skip(z_planes, plane * z_size)
            # Plane 5 counts once in each output, so it carries the bias. Zeros follow that.
            start = skip(bias, 0 if plane == 5 else width)
            product(zeros(lanes), a, starts, numbers, b, c, start, count, channels, width, False)
        for i in range(count):
            tile = tiles[i]
            for at in range(0, width, step):
                p, q, r, s = _unmix_tile(zero, skip(z_planes, i * width + at), z_size)
                if is_pooled:
                    best, winner = challenge(challenge(challenge((p, zero), q, 1), r, 2), s, 3)
                    store(z, tile * width + at, best)
                    store(winners, tile * width + at, winner)
                else:
                    store(z, z_places[4 * tile] + at, p)
                    store(z, z_places[4 * tile + 1] + at, q)
                    store(z, z_places[4 * tile + 2] + at, r)
                    store(z, z_places[4 * tile + 3] + at, s)


@Kernel
def add_gradient(
    chunk: Chunk,
    rows: Longs,
    lanes: ProductLanes,
    step: _OneRegister,
    x: Floats,
    corners: Longs,
    down: int,
    across: int,
    channels: int,
    pitch: int,
    width: int,
    tiles: int,
    delta: Floats,
    z_places: Longs,
    gradient_planes: Floats,
    starts: Longs,
    numbers: Longs,
    x_planes: Floats,
    z_planes: Floats,
) -> None:
    """Add to the gradient of the weights' planes."""
    zero, x_size, z_size = zeros(step), plane_size(pitch), plane_size(width)
    for first in range(0, chunk.count * tiles, BLOCK):
        count = min(BLOCK, chunk.count * tiles - first)
        for i in range(count):
            for at in range(0, channels, step):
                patch = skip(x, corners[first + i] + at)
                _mix_patch(zero, patch, down, across, skip(x_planes, i * pitch + at), x_size)
            places = skip(z_places, 4 * (first + i))
            for at in range(0, width, step):
                d, planes = skip(delta, at), skip(z_planes, i * width + at)
                top = _blamed(load_like(zero, d, places[0]), load_like(zero, d, places[1]))
                low = _blamed(load_like(zero, d, places[2]), load_like(zero, d, places[3]))
                _store_four(planes, 4 * z_size, _blamed(top[0], low[0]))
                _store_four(skip(planes, z_size), 4 * z_size, _blamed(top[1], low[1]))
                _store_four(skip(planes, 2 * z_size), 4 * z_size, _blamed(top[2], low[2]))
                _store_four(skip(planes, 3 * z_size), 4 * z_size, _blamed(top[3], low[3]))
        for plane in range(PLANES):
            a, b = skip(x_planes, plane * x_size), skip(z_planes, plane * z_size)
            c = skip(gradient_planes, plane * channels * width)
            product(zeros(lanes), a, numbers, starts, b, c, c, channels, count, width, True)
