"""Depthwise convolution, forward only. Place i has its window's pixels at corners[i] + taps[t]."""

from glassnet.kernels.ops.products import ProductLanes
from glassnet.kernels.runtime.kernel import Kernel
from glassnet.kernels.runtime.parameters import Chunk, Floats, Longs
from glassnet.kernels.runtime.pointers import offset
from glassnet.kernels.runtime.vectors import load_like, store, zeros


@Kernel
def depthwise(
    chunk: Chunk,
    rows: Longs,
    lanes: ProductLanes,
    x: Floats,
    w: Floats,
    b: Floats,
    z: Floats,
    corners: Longs,
    places: int,
    taps: Longs,
    tap_count: int,
    pitch: int,
) -> None:
    last = chunk.count * places - 1
    for channel in range(0, pitch, lanes):
        bias = load_like(zeros(lanes), b, channel)
        # Four places share each load of the weights. At the end the last is repeated, harmlessly.
        for i0 in range(0, last + 1, 4):
            i1, i2, i3 = min(i0 + 1, last), min(i0 + 2, last), min(i0 + 3, last)
            x0, x1 = offset(x, corners[i0] + channel), offset(x, corners[i1] + channel)
            x2, x3 = offset(x, corners[i2] + channel), offset(x, corners[i3] + channel)
            z0 = z1 = z2 = z3 = bias
            for tap in range(tap_count):
                at, weights = taps[tap], load_like(bias, w, tap * pitch + channel)
                z0 += load_like(bias, x0, at) * weights
                z1 += load_like(bias, x1, at) * weights
                z2 += load_like(bias, x2, at) * weights
                z3 += load_like(bias, x3, at) * weights
            store(z, i0 * pitch + channel, z0)
            store(z, i1 * pitch + channel, z1)
            store(z, i2 * pitch + channel, z2)
            store(z, i3 * pitch + channel, z3)
