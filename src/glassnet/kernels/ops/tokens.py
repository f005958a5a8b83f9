"""Embedding and normalisation, which work on one place at a time."""

from typing import Any, NamedTuple

from glassnet.kernels.runtime.arithmetic import if_less, sqrt, total
from glassnet.kernels.runtime.kernel import Kernel
from glassnet.kernels.runtime.parameters import Chunk, Floats, Switch
from glassnet.kernels.runtime.pointers import copy_floats, offset
from glassnet.kernels.runtime.vectors import LANES, load, store, zeros
from glassnet.nn.layers.normalisation import EPSILON


@Kernel
def embed(
    chunk: Chunk,
    is_backward: Switch,
    x: Floats,
    places: int,
    span: int,
    tokens: int,
    gain: Floats,
    pitch: int,
    w: Floats,
    b: Floats,
    z: Floats,
) -> None:
    """Add vectors of w to z. Going backward, z is delta, and is added to w, the gradient."""
    for i in range(chunk.count * places):
        sums = offset(z, i * pitch)
        if not is_backward:
            copy_floats(sums, b, pitch)
        for back in range(min(span, i % places + 1)):
            token = min(max(int(x[i - back]), 0), tokens - 1)  # x may change after it is checked
            vector = offset(w, (back * tokens + token) * pitch)
            source, target = (sums, vector) if is_backward else (vector, sums)
            for at in range(0, pitch, LANES):
                store(target, at, load(target, at) + gain[0] * load(source, at))


class Norm(NamedTuple):
    x: Floats
    places: int
    pitch: int
    channels: int
    w: Floats
    shrinks: Floats  # 1 over each place's root mean square, which going forward finds
    real: Floats  # 1 for each number of a row that is not padding


def _dot(x: Floats, y: Floats, w: Floats, pitch: int) -> Any:
    sums = zeros(LANES)
    for at in range(0, pitch, LANES):
        sums += load(x, at) * load(y, at) * load(w, at)
    return total(sums)


def _squares(x: Floats, real: Floats, pitch: int) -> Any:
    """Padding may hold anything, even NaN, which multiplying by 0 would not remove."""
    sums = zeros(LANES)
    for at in range(0, pitch, LANES):
        sums += if_less(0, load(real, at), load(x, at) * load(x, at), 0)
    return total(sums)


@Kernel
def normalise(chunk: Chunk, norm: Norm, b: Floats, z: Floats) -> None:
    x, places, pitch, channels, w, shrinks, real = norm
    count = chunk.count * places
    for i in range(count):
        shrinks[i] = _squares(offset(x, i * pitch), real, pitch)
    for i in range(0, count, LANES):
        store(shrinks, i, 1 / sqrt(load(shrinks, i) / channels + EPSILON))
    for i in range(count):
        for at in range(0, pitch, LANES):
            unit = load(x, i * pitch + at) * shrinks[i]
            store(z, i * pitch + at, unit * load(w, at) + load(b, at))


@Kernel
def normalise_back(chunk: Chunk, norm: Norm, delta: Floats, gradient: Floats) -> None:
    x, places, pitch, channels, w, shrinks, real = norm
    for i in range(chunk.count * places):
        start, shrink = i * pitch, shrinks[i]
        along = _dot(offset(x, start), offset(delta, start), w, pitch) * shrink * shrink / channels
        for at in range(0, pitch, LANES):
            blame = load(delta, start + at) * load(w, at) - along * load(x, start + at)
            store(gradient, start + at, blame * shrink * load(real, at))


@Kernel
def add_gain_gradient(chunk: Chunk, norm: Norm, delta: Floats, gradient: Floats) -> None:
    x, places, pitch, _, _, shrinks, _ = norm
    for at in range(0, pitch, LANES):
        sums = zeros(LANES)
        for i in range(chunk.count * places):
            sums += load(x, i * pitch + at) * shrinks[i] * load(delta, i * pitch + at)
        store(gradient, at, load(gradient, at) + sums)
