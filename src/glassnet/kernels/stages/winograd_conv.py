"""The tables and calls for a 3x3 convolution by the kernels in `winograd`."""

import numpy as np

from glassnet.kernels.ops import winograd
from glassnet.kernels.ops.copying import clear, copy
from glassnet.kernels.runtime.driver import Call
from glassnet.kernels.runtime.processors import HOST
from glassnet.kernels.runtime.vectors import LANES, widest_lanes
from glassnet.kernels.stages.compiled_layer import matmul
from glassnet.kernels.stages.memory import Buffer, matrix_of_zeros
from glassnet.nn import Array
from glassnet.nn.arrays import aligned_zeros
from glassnet.nn.layers.window import Pair, Window

# What repays Winograd's transforms: of the patches, and in learning of the weights too.
_FEWEST_CHANNELS, _FEWEST_TILES, _FEWEST_IN_LEARNING = 12, 12, 16
_SHORTEST_ODD_SIDE = 5


def _suits_large_tiles(z: Buffer, height: int, width: int) -> bool:
    """They need fewer multiplications, but longer transforms, and round ten times as coarsely."""
    tiles, small_tiles = (-(-height // side) * -(-width // side) for side in (4, 2))
    is_less_work = 36 * tiles < 0.85 * 16 * small_tiles
    return is_less_work and min(height, width) >= 4 and not z.is_strip and tiles * z.examples >= 24


class WinogradConv:
    """A 3x3 convolution by Winograd's method, of x from `corner` on. With `winners` it pools."""

    def __init__(
        self, x: Buffer, corner: Pair, z: Buffer, is_learning: bool, winners: Buffer | None = None
    ) -> None:
        shrink = 2 if winners else 1
        size = (z.height * shrink, z.width * shrink)
        self._side = side = 4 if not is_learning and _suits_large_tiles(z, *size) else 2
        # Where the tiles do not fit evenly, the last overlaps the one before.
        rows, columns = (np.minimum(np.arange(0, n, side), n - side) for n in size)
        self.overlaps = bool(size[0] % side or size[1] % side)
        corners = x.places(corner[0] + rows, corner[1] + columns)
        pair, inside = np.arange(2), np.arange(side // shrink)
        _, across, down, _ = x.taps(pair, pair, channels=1).tolist()
        lanes = (widest_lanes(z.pitch, vectors=8), HOST.register_lanes)
        tiles = (x.channels, x.pitch, z.pitch, len(corners) // (z.steps or z.examples))
        firsts = z.places(rows // shrink, columns // shrink)
        z_places = firsts[:, None] + z.taps(inside, inside, channels=1)
        self._z, self._winners, self._transform = z, winners, winograd.weight_transform(side)
        self._plane = x.channels * z.pitch
        room = winograd.workspace(side, x.pitch, z.pitch)
        self._tiling = (*lanes, x.values, corners, down, across, *tiles, z_places, *room)

    @staticmethod
    def suits(window: Window, x: Buffer, z: Buffer, is_learning: bool, is_pooled: bool) -> bool:
        is_plain = (window.size, window.stride, window.dilation) == ((3, 3), (1, 1), (1, 1))
        # On an odd side the last two tiles overlap, but a strip can end at any step.
        across = z.width // max(z.steps, 1)
        fits_down = z.height % 2 == 0 or z.height >= _SHORTEST_ODD_SIDE
        fits_across = across % 2 == 0 or (across >= _SHORTEST_ODD_SIDE and not z.is_strip)
        fits = is_pooled or (fits_down and fits_across)
        tiles = z.examples * z.height * z.width // (1 if is_pooled else 4)
        fewest = _FEWEST_IN_LEARNING if is_learning else _FEWEST_TILES
        is_worthwhile = x.channels >= _FEWEST_CHANNELS and tiles >= fewest
        return is_plain and fits and is_worthwhile and x.pitch % LANES == 0

    def times(self, w: Array, b: Array, is_reversed: bool = False) -> tuple[list[Call], list[Call]]:
        """The calls that transform the weights, and those that convolve."""
        matrix = self._transform[:, ::-1].copy() if is_reversed else self._transform
        planes, bias = matrix_of_zeros(len(matrix), self._plane), aligned_zeros(2 * len(b))
        z, winners = self._z, self._winners
        results = (z.values, planes, bias, (winners or z).values, bool(winners))
        product = (winograd.convolve, self._side, *self._tiling, *results)
        return [matmul(matrix, w, planes), (copy, b, bias, len(b))], [product]

    def add_gradient(self, delta: Buffer, gradient: Array) -> list[Call]:
        planes = matrix_of_zeros(len(self._transform), self._plane)
        return [
            (clear, planes, planes.size),
            (winograd.add_gradient, *self._tiling, delta.values, planes),
            matmul(self._transform.T, planes, gradient.reshape(-1, self._plane), is_added=True),
        ]
