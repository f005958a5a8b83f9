"""A mark is a patch of ink. It may be a digit, part of one, several, or dirt."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from glassnet.data.ink.morphology import dilate
from glassnet.data.ink.ruling import FAINTEST_INK
from glassnet.errors import GlassnetError
from glassnet.nn import Array

MAX_MARKS = 10_000

_EDGE = 0.35  # a stroke ends where the ink falls to this part of the strongest nearby
_FAINTEST_PEN = 30  # a mark must somewhere be this strong
_DUST = 28  # on a crowded page, marks with fewer pixels than this are not even looked at
_EIGHT_NEIGHBOURS = np.ones((3, 3))


@dataclass(frozen=True, eq=False)
class Mark:
    """Some ink: where each of its pixels is, and how fully it is covered, from 0 to 1."""

    rows: Array
    columns: Array
    cover: Array

    @classmethod
    def of(cls, marks: Iterable["Mark"]) -> "Mark":
        """Several marks as one."""
        parts = [(mark.rows, mark.columns, mark.cover) for mark in marks]
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def part(self, chosen: Array) -> "Mark":
        return Mark(self.rows[chosen], self.columns[chosen], self.cover[chosen])

    @cached_property
    def box(self) -> tuple[int, int, int, int]:
        """Left, top, right and bottom, where the last two are just outside."""
        rows, columns = self.rows, self.columns
        return int(columns.min()), int(rows.min()), int(columns.max()) + 1, int(rows.max()) + 1

    @property
    def width(self) -> int:
        return self.box[2] - self.box[0]

    @property
    def height(self) -> int:
        return self.box[3] - self.box[1]

    @property
    def size(self) -> int:
        return max(self.width, self.height)

    @cached_property
    def pen_width(self) -> float:
        return pen_width(self.patch() > 0)

    @property
    def length(self) -> float:
        """How far the pen went."""
        return len(self.rows) / self.pen_width

    def patch(self) -> Array:
        """The mark alone, as a picture the size of its box."""
        patch = np.zeros((self.height, self.width), np.float32)
        patch[self.rows - self.box[1], self.columns - self.box[0]] = self.cover
        return patch

    def gap_to(self, other: "Mark") -> float:
        """The least distance between the two, judged from a few hundred pixels of each."""
        here, there = (slice(None, None, len(mark.rows) // 300 + 1) for mark in (self, other))
        down = self.rows[here, None] - other.rows[there]
        across = self.columns[here, None] - other.columns[there]
        return float(np.sqrt((down * down + across * across).min()))


def pen_width(patch: Array) -> float:
    """A stroke's area is its width times half of its outline."""
    framed = np.zeros(np.add(patch.shape, 2), np.float32)
    framed[1:-1, 1:-1] = patch
    corner = framed[:-1, :-1]
    outline = np.hypot(framed[1:, :-1] - corner, framed[:-1, 1:] - corner).sum()
    return float(2 * patch.sum() / outline)


def writing_size(marks: Sequence[Mark]) -> float:
    """The height of a typical mark, where each counts by how much writing it holds."""
    weights = [min(mark.length, 4 * mark.size) * mark.height for mark in marks]
    return weighted_median([mark.height for mark in marks], weights)


def connected_marks(ink: Array) -> dict[Mark, float]:
    """Each connected patch of ink, with its strength."""
    reach = max(ink.shape) // 50 | 1
    nearby = dilate(ink, (max(reach, 9),) * 2)
    edges = np.maximum(np.arange(256) * _EDGE, FAINTEST_INK).astype(np.uint8)
    labels, _ = ndimage.label(ink > edges[nearby], _EIGHT_NEIGHBOURS)
    strong_pixels = np.bincount(labels[ink >= _FAINTEST_PEN], minlength=1)
    kept = np.flatnonzero(strong_pixels[1:] >= 3) + 1
    if len(kept) > MAX_MARKS:
        kept = kept[strong_pixels[kept] >= _DUST]
    if len(kept) > MAX_MARKS:
        raise GlassnetError(f"It has over {MAX_MARKS:,} separate marks. Crop it to the digits.")
    boxes, found = ndimage.find_objects(labels), {}
    for label in kept:
        down, across = boxes[label - 1]
        rows, columns = np.nonzero(labels[down, across] == label)
        rows, columns = rows + down.start, columns + across.start
        strength = ink[rows, columns]
        peak = float(np.sort(strength)[len(strength) * 9 // 10])
        full = np.maximum(nearby[rows, columns], 0.5 * peak, dtype=np.float32)
        cover = np.clip((strength / full - 0.25) / 0.4, 0.1, 1)
        if peak >= 0.8 * _FAINTEST_PEN:
            found[Mark(rows, columns, cover)] = peak
    return found


def weighted_median(values: Sequence[float], weights: Sequence[float]) -> float:
    return float(
        np.quantile(np.array(values), 0.5, weights=np.array(weights), method="inverted_cdf")
    )
