"""Max and average pooling. Tile i has its pixels at corners[i] + taps[t]."""

from typing import Any, NamedTuple

from glassnet.kernels.runtime.arithmetic import if_less, larger
from glassnet.kernels.runtime.kernel import Kernel
from glassnet.kernels.runtime.parameters import Chunk, Floats, Longs, Switch
from glassnet.kernels.runtime.vectors import LANES, load, store


class Tiles(NamedTuple):
    x: Floats
    z: Floats
    corners: Longs
    tiles: int
    taps: Longs
    tap_count: int
    pitch: int


def running_max(so_far: Any, candidate: Any, number: int) -> Any:
    """`so_far` is the best values, and the numbers of those that had them."""
    best, winners = so_far
    return larger(best, candidate), if_less(best, candidate, number, winners)


@Kernel
def pool(chunk: Chunk, is_average: Switch, of: Tiles) -> None:
    x, z, corners, tiles, taps, tap_count, pitch = of
    for tile in range(chunk.count * tiles):
        for channel in range(0, pitch, LANES):
            corner = corners[tile] + channel
            pooled = load(x, corner)
            for tap in range(1, tap_count):
                value = load(x, corner + taps[tap])
                pooled = pooled + value if is_average else larger(pooled, value)
            store(z, tile * pitch + channel, pooled / tap_count if is_average else pooled)


@Kernel
def unpool(chunk: Chunk, is_average: Switch, of: Tiles, delta: Floats, gradient_x: Floats) -> None:
    """Hand each tile's delta to the first pixel that equals its maximum, or to all equally."""
    x, z, corners, tiles, taps, tap_count, pitch = of
    for tile in range(chunk.count * tiles):
        for channel in range(0, pitch, LANES):
            pooled = load(z, tile * pitch + channel)
            unclaimed = load(delta, tile * pitch + channel)
            for tap in range(tap_count):
                at = corners[tile] + channel + taps[tap]
                value = load(x, at)
                part = unclaimed / tap_count if is_average else if_less(value, pooled, 0, unclaimed)
                store(gradient_x, at, part)
                unclaimed = unclaimed if is_average else if_less(value, pooled, unclaimed, 0)
