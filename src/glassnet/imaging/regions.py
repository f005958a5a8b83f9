"""Connected parts of a mask. The work is done on runs, the stretches of it within a row."""

from functools import cached_property

import numpy as np

from glassnet.nn import Array


class Regions:
    """Numbered from 1 in reading order. With `corners`, pixels that meet at one are joined too."""

    def __init__(self, mask: Array, *, corners: bool = False) -> None:
        height, width = self._shape = mask.shape
        stride = width + 1  # with a blank column, so that no run goes on into the next row
        flat = np.zeros(height * stride + 1, bool)
        flat[1:].reshape(height, stride)[:, :width] = mask
        edges = np.flatnonzero(flat[1:] != flat[:-1])
        starts, ends = edges[::2], edges[1::2]

        # Each run touches a stretch of the runs in the row below.
        first = ends.searchsorted(starts + stride - corners, "right")
        touched = starts.searchsorted(ends + stride + corners) - first
        upper = np.arange(len(starts)).repeat(touched)
        lower = np.arange(len(upper)) + (first - touched.cumsum() + touched)[upper]
        self.count, self._owners = components(len(starts), upper, lower)
        self._rows, self._lefts = np.divmod(starts, stride)
        self._rights = self._lefts + ends - starts

    @cached_property
    def labels(self) -> Array:
        """Each pixel's region, or 0."""
        height, width = self._shape
        edges = np.column_stack([self._lefts, self._rights]) + (self._rows * width)[:, None]
        values = np.zeros(edges.size + 1, np.int32)
        values[1::2] = self._owners + 1
        lengths = np.diff(edges.ravel(), prepend=0, append=height * width)
        return values.repeat(lengths).reshape(height, width)

    @cached_property
    def boxes(self) -> list[tuple[slice, slice]]:
        """The rows and columns of each region. Region 1 comes first."""
        tops, lefts = np.full((2, self.count), max(self._shape))
        bottoms, rights = np.zeros((2, self.count), int)
        np.minimum.at(tops, self._owners, self._rows)
        np.minimum.at(lefts, self._owners, self._lefts)
        np.maximum.at(bottoms, self._owners, self._rows + 1)
        np.maximum.at(rights, self._owners, self._rights)
        rows = map(slice, tops.tolist(), bottoms.tolist())
        return list(zip(rows, map(slice, lefts.tolist(), rights.tolist()), strict=True))


def components(count: int, these: Array, those: Array) -> tuple[int, Array]:
    """How many groups the links make of `count` nodes, and each node's group, from 0."""
    roots = np.arange(count)
    while len(these):
        # Each group joins its lowest neighbour, and then every node is pointed at its root.
        np.minimum.at(roots, np.maximum(these, those), np.minimum(these, those))
        while not np.array_equal(further := roots[roots], roots):
            roots = further
        these, those = roots[these], roots[those]
        is_apart = these != those
        these, those = these[is_apart], those[is_apart]
    is_root = roots == np.arange(count)
    return int(is_root.sum()), (is_root.cumsum() - 1)[roots]


def holes(mask: Array) -> Array:
    """What the mask encloses. A stack of masks gives the holes of each."""
    framed = np.pad(~mask, [(0, 0)] * (mask.ndim - 2) + [(1, 1)] * 2, constant_values=True)
    labels = Regions(framed.reshape(-1, framed.shape[-1])).labels.reshape(framed.shape)
    return labels[..., 1:-1, 1:-1] > 1
