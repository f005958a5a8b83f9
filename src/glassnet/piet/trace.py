"""The path that a program took, drawn over its picture."""

import math
from itertools import pairwise

from PIL import Image, ImageDraw

from glassnet.data.codels import Codels, to_picture
from glassnet.piet.graph import HALT, LazyGraph

_LARGEST_CODEL = 24  # pixels
_PIXEL_BUDGET = 16_000_000
_INK, _HALO = "#202020", "#f0f0f0"

Place = tuple[int, int]


class Trace:
    """Give `visit` to the interpreter. A move is kept once, so a long run takes no more memory."""

    def __init__(self, graph: LazyGraph) -> None:
        self._graph = graph
        self._moves: set[tuple[int, int]] = set()
        self._last = HALT

    def visit(self, node: int) -> None:
        self._moves.add((self._last, node))
        self._last = node

    def segments(self) -> set[tuple[Place, Place]]:
        """Straight lines between codels: across each block, and from it into the next."""
        segments: set[tuple[Place, Place]] = set()
        for previous, node in self._moves:
            segments.update(pairwise((self._end_of(previous), *self._graph.node(node).route)))
        return segments

    def draw(self, codels: Codels) -> Image.Image:
        """A ring marks the start, a dot each block entered, and a square the end."""
        size = max(1, min(_LARGEST_CODEL, math.isqrt(_PIXEL_BUDGET // codels.size)))
        picture = to_picture(codels, size)
        pen = ImageDraw.Draw(picture)

        def centre(place: Place) -> Place:
            return place[0] * size + size // 2, place[1] * size + size // 2

        lines = [(centre(a), centre(b)) for a, b in sorted(self.segments())]
        for colour, width in ((_HALO, size // 4), (_INK, max(size // 12, 1))):
            for line in lines:
                pen.line(line, colour, width)
        for _, node in self._moves:
            pen.circle(centre(self._end_of(node)), size / 7, _INK)
        pen.circle(centre((0, 0)), size / 3, _HALO, _INK, max(size // 12, 1))
        pen.regular_polygon((centre(self._end_of(self._last)), size / 2.5), 4, 0, _INK, _HALO)
        return picture

    def _end_of(self, node: int) -> Place:
        return (0, 0) if node == HALT else self._graph.node(node).route[-1]
