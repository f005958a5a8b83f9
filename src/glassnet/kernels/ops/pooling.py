"""Max pooling. Tile i has its pixels at corners[i] + taps[t]."""

from typing import Any

from glassnet.kernels.runtime.kernel import Kernel
from glassnet.kernels.runtime.parameters import Chunk, Floats, Longs
from glassnet.kernels.runtime.vectors import LANES, if_less, larger, load, store


def running_max(so_far: Any, candidate: Any, number: int) -> Any:
    """`so_far` is the best values, and the numbers of those that had them."""
    best, winners = so_far
    return larger(best, candidate), if_less(best, candidate, number, winners)


@Kernel
def pool(
    chunk: Chunk,
    rows: Longs,
    x: Floats,
    largest: Floats,
    corners: Longs,
    tiles: int,
    taps: Longs,
    tap_count: int,
    pitch: int,
) -> None:
    for tile in range(chunk.count * tiles):
        for channel in range(0, pitch, LANES):
            corner = corners[tile] + channel
            best = load(x, corner)
            for tap in range(1, tap_count):
                best = larger(best, load(x, corner + taps[tap]))
            store(largest, tile * pitch + channel, best)


@Kernel
def unpool(
    chunk: Chunk,
    rows: Longs,
    x: Floats,
    largest: Floats,
    corners: Longs,
    tiles: int,
    taps: Longs,
    tap_count: int,
    pitch: int,
    delta: Floats,
    gradient_x: Floats,
) -> None:
    """Hand each tile's delta to the first pixel that equals its maximum."""
    for tile in range(chunk.count * tiles):
        for channel in range(0, pitch, LANES):
            best = load(largest, tile * pitch + channel)
            unclaimed = load(delta, tile * pitch + channel)
            for tap in range(tap_count):
                at = corners[tile] + channel + taps[tap]
                value = load(x, at)
                store(gradient_x, at, if_less(value, best, 0, unclaimed))
                unclaimed = if_less(value, best, unclaimed, 0)
