"""3x3 convolution by Winograd's method: 16 multiplications for 2x2 outputs, or 36 for 4x4.

The patch of x under such a *tile*, and the weights, are each transformed into that many *planes*.
Planes are multiplied pairwise, as matrices over the channels, and the products are transformed into
the outputs. See Lavin and Gray, "Fast Algorithms for Convolutional Neural Networks", for
F(2x2, 3x3) and F(4x4, 3x3).
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from glassnet.kernels.ops.pooling import running_max
from glassnet.kernels.ops.products import ProductLanes, product
from glassnet.kernels.runtime.kernel import Kernel
from glassnet.kernels.runtime.parameters import Chunk, Floats, Longs
from glassnet.kernels.runtime.pointers import offset
from glassnet.kernels.runtime.primitive import Primitive, Writer
from glassnet.kernels.runtime.vectors import LANES, lanes_of, load_like, store, zeros
from glassnet.nn import Array
from glassnet.nn.arrays import aligned_zeros

_OneRegister = Annotated[int, lambda processor: [processor.register_lanes]]
_Side = Annotated[int, lambda processor: (2, 4)]  # of a tile
_Matrix = list[list[float]]

BLOCK = 24  # tiles at a time, so that their planes stay in the cache

# For each side, the transform of a row or column: of the weights, of a patch, and of the products.
_WEIGHTS: dict[int, _Matrix] = {
    2: [[1, 0, 0], [1 / 2, 1 / 2, 1 / 2], [1 / 2, -1 / 2, 1 / 2], [0, 0, 1]],
    4: [
        [1 / 4, 0, 0],
        [-1 / 6, -1 / 6, -1 / 6],
        [-1 / 6, 1 / 6, -1 / 6],
        [1 / 24, 1 / 12, 1 / 6],
        [1 / 24, -1 / 12, 1 / 6],
        [0, 0, 1],
    ],
}
_PATCH: dict[int, _Matrix] = {
    2: [[1, 0, -1, 0], [0, 1, 1, 0], [0, -1, 1, 0], [0, 1, 0, -1]],
    4: [
        [4, 0, -5, 0, 1, 0],
        [0, -4, -4, 1, 1, 0],
        [0, 4, -4, -1, 1, 0],
        [0, -2, -1, 2, 1, 0],
        [0, 2, -1, -2, 1, 0],
        [0, 4, 0, -5, 0, 1],
    ],
}
_PRODUCTS: dict[int, _Matrix] = {
    2: [[1, 1, 1, 0], [0, 1, -1, -1]],
    4: [[1, 1, 1, 1, 1, 0], [0, 1, -1, 2, -2, 0], [0, 1, 1, 4, 4, 0], [0, 1, -1, 8, -8, 1]],
}


def weight_transform(side: int) -> Array:
    """(planes, taps): what makes the weights' planes."""
    return np.kron(_WEIGHTS[side], _WEIGHTS[side]).astype(np.float32)


def plane_size(pitch: int) -> int:
    """The odd line keeps the planes from competing for the same sets of the cache."""
    return BLOCK * pitch + LANES


def workspace(side: int, pitch: int, width: int) -> tuple[Array, ...]:
    """The end of a `Tiling`: two tables, and planes for each side."""
    starts, numbers = np.arange(BLOCK, dtype=np.int64) * pitch, np.arange(pitch, dtype=np.int64)
    planes = (aligned_zeros((side + 2) ** 2 * plane_size(n)) for n in (pitch, width))
    return starts, numbers, *planes


def _transformer(matrices: dict[int, _Matrix]) -> Primitive:
    """Makes M @ source @ M.T. A grid of vectors is a pointer, and its steps down and across."""

    def write(code: Writer, side: Any, zero: Any, source: Any, target: Any) -> None:
        def place(grid: Any, row: int, column: int) -> tuple[Any, Any]:
            pointer, down, across = grid
            start = code.at(pointer, code.mul(down, code.I64(row)))
            return start, code.mul(across, code.I64(column))

        matrix, rows = matrices[side.constant], []
        size = range(len(matrix[0]))
        for row in size:
            vectors = [code.load_vector(*place(source, row, i), zero.type.count) for i in size]
            rows.append([_combined(code, factors, vectors) for factors in matrix])
        for column, vectors in enumerate(map(list, zip(*rows, strict=True))):
            for row, factors in enumerate(matrix):
                code.store_vector(*place(target, row, column), _combined(code, factors, vectors))

    return Primitive(write, "void")


def _combined(code: Writer, factors: list[float], vectors: list[Any]) -> Any:
    """The sum of their products. It starts from a factor of 1, which needs no multiplication."""
    terms = sorted(zip(factors, vectors, strict=True), key=lambda term: term[0] != 1)
    first, *others = (code.times(vector, factor) for factor, vector in terms if factor)
    for term in others:
        first = code.plus(first, term)
    return first


_transform_patch, _transform_products = _transformer(_PATCH), _transformer(_PRODUCTS)
_transform_deltas = _transformer({2: np.transpose(_PRODUCTS[2]).tolist()})


def _as_planes(side: int, planes: Floats, size: int) -> Any:
    return planes, (side + 2) * size, size


class Tiling(NamedTuple):
    x: Floats
    corners: Longs  # tile t reads x from corners[t]
    down: int
    across: int
    channels: int
    pitch: int
    width: int
    tiles: int
    z_places: Longs  # row t lists that tile's pixels in z
    starts: Longs
    numbers: Longs
    x_planes: Floats
    z_planes: Floats


def _transform_patches(side: int, zero: Any, t: Tiling, first: int, count: int) -> None:
    for i in range(count):
        for at in range(0, t.channels, lanes_of(zero)):
            planes = _as_planes(side, offset(t.x_planes, i * t.pitch + at), plane_size(t.pitch))
            patch = offset(t.x, t.corners[first + i] + at), t.down, t.across
            _transform_patch(side, zero, patch, planes)


@Kernel
def convolve(
    chunk: Chunk,
    side: _Side,
    lanes: ProductLanes,
    step: _OneRegister,
    t: Tiling,
    z: Floats,
    weight_planes: Floats,
    bias: Floats,
    winners: Floats,
    is_pooled: int,
) -> None:
    """If it is pooled, a pixel is the largest of 2x2 outputs, and `winners` says which that was."""
    channels, width, x_planes, z_planes = t.channels, t.width, t.x_planes, t.z_planes
    zero, x_size, z_size = zeros(step), plane_size(t.pitch), plane_size(width)
    for first in range(0, chunk.count * t.tiles, BLOCK):
        count = min(BLOCK, chunk.count * t.tiles - first)
        _transform_patches(side, zero, t, first, count)
        for plane in range((side + 2) * (side + 2)):
            a, b = offset(x_planes, plane * x_size), offset(weight_planes, plane * channels * width)
            c = offset(z_planes, plane * z_size)
            # One plane counts once in each output, so it carries the bias. Zeros follow that.
            start = offset(bias, 0 if plane == side + 3 else width)
            sides = a, t.starts, t.numbers, b, c, start
            product(zeros(lanes), sides, (count, channels, width, width), False)
        for i in range(count):
            places = offset(t.z_places, (first + i) * side * side // (4 if is_pooled else 1))
            for at in range(0, width, step):
                planes = _as_planes(side, offset(z_planes, i * width + at), z_size)
                if is_pooled:  # x's planes are free by now
                    _transform_products(side, zero, planes, (x_planes, side * step, step))
                    _pool(side, zero, x_planes, step, places, offset(z, at), offset(winners, at))
                else:
                    _transform_products(side, zero, planes, _as_tile(side, offset(z, at), places))


def _as_tile(side: int, z: Floats, places: Longs) -> Any:
    return offset(z, places[0]), places[side] - places[0], places[1] - places[0]


def _pool(
    side: int, zero: Any, sums: Floats, step: int, places: Longs, z: Floats, winners: Floats
) -> None:
    for pixel in range(side * side // 4):
        four = offset(sums, (pixel // 2 * side + pixel % 2) * 2 * step)
        so_far = running_max((load_like(zero, four, 0), zero), load_like(zero, four, step), 1)
        so_far = running_max(so_far, load_like(zero, four, side * step), 2)
        best, winner = running_max(so_far, load_like(zero, four, (side + 1) * step), 3)
        store(z, places[pixel], best)
        store(winners, places[pixel], winner)


@Kernel
def add_gradient(
    chunk: Chunk, lanes: ProductLanes, step: _OneRegister, t: Tiling, delta: Floats, sums: Floats
) -> None:
    """Add to `sums`, the gradient of the weights' planes, for tiles of 2x2."""
    zero, x_size, z_size = zeros(step), plane_size(t.pitch), plane_size(t.width)
    for first in range(0, chunk.count * t.tiles, BLOCK):
        count = min(BLOCK, chunk.count * t.tiles - first)
        _transform_patches(2, zero, t, first, count)
        for i in range(count):
            for at in range(0, t.width, step):
                tile = _as_tile(2, offset(delta, at), offset(t.z_places, 4 * (first + i)))
                planes = _as_planes(2, offset(t.z_planes, i * t.width + at), z_size)
                _transform_deltas(2, zero, tile, planes)
        for plane in range(16):
            a, b = offset(t.x_planes, plane * x_size), offset(t.z_planes, plane * z_size)
            c = offset(sums, plane * t.channels * t.width)
            sides = a, t.numbers, t.starts, b, c, c
            product(zeros(lanes), sides, (t.channels, count, t.width, t.width), True)
