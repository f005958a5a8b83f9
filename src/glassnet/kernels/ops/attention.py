"""Causal attention, on texts that are cut into *tiles* of LANES places.

A tile is transposed: it has a vector for each channel, with a lane for each place. So a softmax
never adds across lanes, a head can have any size, and tiles that lie in the future are skipped.
"""

import math
from typing import Annotated, Any, NamedTuple

from glassnet.kernels.ops.products import product
from glassnet.kernels.runtime.arithmetic import exp, if_less, larger
from glassnet.kernels.runtime.kernel import Kernel
from glassnet.kernels.runtime.parameters import Chunk, Floats, Longs
from glassnet.kernels.runtime.pointers import offset
from glassnet.kernels.runtime.vectors import (
    LANES,
    fitting_lanes,
    load,
    store,
    transpose_tile,
    zeros,
)

TileLanes = Annotated[int, lambda processor: fitting_lanes(processor, vectors=8)[:1]]


class Sizes(NamedTuple):
    tiles: int  # of one text
    heads: int
    size: int  # of a head
    pitch: int  # the floats in one tile of x
    out_pitch: int


class Texts(NamedTuple):
    x: Floats  # channel c of place p is at places[p] + channels[c]
    places: Longs
    channels: Longs
    nothing: Floats  # a vector of zeros
    weights: Floats  # a vector for each key of each tile of queries


class Blame(NamedTuple):
    delta: Floats
    out_places: Longs
    gradient: Floats


@Kernel
def rotate(chunk: Chunk, n: Sizes, x: Floats, cos: Floats, sin: Floats) -> None:
    """Turn the queries and keys in place. The tables are tiled too."""
    half = n.size // 2 * LANES
    for tile in range(chunk.count * n.tiles):
        angles = tile % n.tiles * half
        for head in range(2 * n.heads):
            points = offset(x, tile * n.pitch + head * 2 * half)
            for at in range(0, half, LANES):
                c, s = load(cos, angles + at), load(sin, angles + at)
                across, up = load(points, at), load(points, half + at)
                store(points, at, across * c - up * s)
                store(points, half + at, across * s + up * c)


def _times(zero: Any, sides: Any, height: int, depth: int) -> None:
    """A product that is one vector wide."""
    product(zero, sides, (height, depth, LANES, LANES), False)


@Kernel
def attend(
    chunk: Chunk, lanes: TileLanes, n: Sizes, texts: Texts, z: Floats, numbers: Floats
) -> None:
    """`numbers` is 0, 1, 2 and so on."""
    x, places, channels, nothing, weights = texts
    zero, head_size, row = zeros(lanes), n.size * LANES, n.tiles * LANES * LANES
    for i in range(chunk.count * n.heads):
        text, head = i // n.heads * n.tiles, i % n.heads * head_size
        q = offset(x, text * n.pitch + head)
        k, v = offset(q, n.heads * head_size), offset(q, 2 * n.heads * head_size)
        for tile in range(n.tiles):
            keys, scores = (tile + 1) * LANES, offset(weights, (i * n.tiles + tile) * row)
            queries = offset(q, tile * n.pitch)
            _times(zero, (k, places, channels, queries, scores, nothing), keys, n.size)
            _softmax(scores, keys, load(numbers, 0) + tile * LANES)
            output = offset(z, (text + tile) * n.out_pitch + head)
            _times(zero, (v, channels, places, scores, output, nothing), n.size, keys)


def _softmax(scores: Floats, keys: int, asking: Any) -> None:
    """Down the vectors. `asking` has each lane's own place, after which nothing counts."""
    top, sums = load(scores, 0), zeros(LANES)
    for key in range(keys):
        top = larger(top, if_less(asking, key, -math.inf, load(scores, key * LANES)))
    for key in range(keys):
        raised = if_less(asking, key, 0, exp(load(scores, key * LANES) - top))
        store(scores, key * LANES, raised)
        sums += raised
    shrink = 1 / sums
    for key in range(keys):
        store(scores, key * LANES, load(scores, key * LANES) * shrink)


@Kernel
def attend_back(
    chunk: Chunk, lanes: TileLanes, n: Sizes, texts: Texts, back: Blame, d_scores: Floats
) -> None:
    """`d_scores` is room for twice one head's weights."""
    (x, places, channels, nothing, weights), (delta, out_places, gradient) = texts, back
    zero, head_size, row = zeros(lanes), n.size * LANES, n.tiles * LANES * LANES
    third, square = n.heads * head_size, n.tiles * row
    transposed = offset(d_scores, square)
    for i in range(chunk.count * n.heads):
        text, head = i // n.heads * n.tiles, i % n.heads * head_size
        q, d_q = offset(x, text * n.pitch + head), offset(gradient, text * n.pitch + head)
        k, v = offset(q, third), offset(q, 2 * third)
        d_output, own = offset(delta, text * n.out_pitch + head), offset(weights, i * square)
        for tile in range(n.tiles):
            keys, blame = (tile + 1) * LANES, offset(d_scores, tile * row)
            of_tile, wanted = offset(d_output, tile * n.out_pitch), offset(d_q, tile * n.pitch)
            _times(zero, (v, places, channels, of_tile, blame, nothing), keys, n.size)
            _softmax_back(offset(own, tile * row), blame, keys)
            _times(zero, (k, channels, places, blame, wanted, nothing), n.size, keys)
        # A key's and a value's gradients are sums over the queries, from its own tile on.
        for_keys, for_values = (d_scores, q, places), (own, d_output, out_places)
        for tile in range(n.tiles):
            later = n.tiles - tile
            for part in range(1, 3):
                source, a, a_places = for_keys if part == 1 else for_values
                for j in range(later):
                    block = offset(source, (tile + j) * row + tile * LANES * LANES)
                    target = offset(transposed, j * LANES * LANES)
                    transpose_tile(block, channels, target, LANES, LANES - 1)
                wanted = offset(d_q, part * third + tile * n.pitch)
                sides = a, channels, offset(a_places, tile * LANES), transposed, wanted, nothing
                _times(zero, sides, n.size, later * LANES)


def _softmax_back(weights: Floats, blame: Floats, keys: int) -> None:
    mean = zeros(LANES)
    for at in range(0, keys * LANES, LANES):
        mean += load(weights, at) * load(blame, at)
    for at in range(0, keys * LANES, LANES):
        store(blame, at, load(weights, at) * (load(blame, at) - mean))
