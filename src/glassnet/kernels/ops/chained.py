"""A convolution that only runs forward, and does all of a layer's work in one pass over memory."""

from glassnet.kernels.ops.products import ProductLanes
from glassnet.kernels.runtime.arithmetic import larger
from glassnet.kernels.runtime.kernel import Kernel
from glassnet.kernels.runtime.parameters import Chunk, Floats, Longs, Switch
from glassnet.kernels.runtime.pointers import offset
from glassnet.kernels.runtime.vectors import load_like, store, zeros

BLOCK = 5  # places whose sums stay in registers. The last maps have 49, which six fit badly


@Kernel
def convolve(
    chunk: Chunk,
    lanes: ProductLanes,
    is_depthwise: Switch,
    x: Floats,
    taps: Longs,
    depth: int,
    w: Floats,
    b: Floats,
    pitch: int,
    shortcut: Floats,
    lowest: Floats,
    z: Floats,
    places: Longs,
    blocks: int,
) -> None:
    """z = max(x @ w + b + shortcut, lowest), where `w` is in panels of (depth, lanes).

    For each block, `places` has where its windows begin in x, then in `shortcut`, and then in z.
    """
    for block in range(blocks):
        at = offset(places, 3 * BLOCK * block)
        x0, x1, x2 = offset(x, at[0]), offset(x, at[1]), offset(x, at[2])
        x3, x4 = offset(x, at[3]), offset(x, at[4])
        for column in range(0, pitch, lanes):
            bias, y = load_like(zeros(lanes), b, column), offset(shortcut, column)
            z0, z1 = bias + load_like(bias, y, at[5]), bias + load_like(bias, y, at[6])
            z2, z3 = bias + load_like(bias, y, at[7]), bias + load_like(bias, y, at[8])
            z4 = bias + load_like(bias, y, at[9])
            for k in range(depth):
                tap, weights = taps[k], load_like(bias, w, column * depth + k * lanes)
                if is_depthwise:
                    z0 += load_like(bias, x0, tap + column) * weights
                    z1 += load_like(bias, x1, tap + column) * weights
                    z2 += load_like(bias, x2, tap + column) * weights
                    z3 += load_like(bias, x3, tap + column) * weights
                    z4 += load_like(bias, x4, tap + column) * weights
                else:
                    z0 += x0[tap] * weights
                    z1 += x1[tap] * weights
                    z2 += x2[tap] * weights
                    z3 += x3[tap] * weights
                    z4 += x4[tap] * weights
            store(z, at[10] + column, larger(z0, lowest[0]))
            store(z, at[11] + column, larger(z1, lowest[0]))
            store(z, at[12] + column, larger(z2, lowest[0]))
            store(z, at[13] + column, larger(z3, lowest[0]))
            store(z, at[14] + column, larger(z4, lowest[0]))
