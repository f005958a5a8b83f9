"""Max pooling. Tile i has its pixels at corners[i] + taps[t]."""

from typing import Any

from glassnet.kernels.kernel import Kernel
from glassnet.kernels.parameters import Chunk, Floats, Longs
from glassnet.kernels.vectors import LANES, if_less, larger, load, store


def challenge(leader: Any, rival: Any, number: int) -> Any:
    """A leader is the best values so far, and the numbers of those that had them."""
    best, winners = leader
    return larger(best, rival), if_less(best, rival, number, winners)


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
