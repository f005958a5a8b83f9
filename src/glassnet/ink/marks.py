"""A mark is a patch of ink. It may be a digit, part of one, several, or dirt."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.imaging.morphology import closing, dilate
from glassnet.imaging.regions import Regions
from glassnet.ink.ruling import FAINTEST_INK
from glassnet.nn import Array

MAX_MARKS = 10_000

_EDGE = 0.35  # a stroke ends where the ink falls to this part of the strongest nearby
_FRINGE = 0.22  # and what is this much weaker than its own mark is a shadow that clings to it
_FAINTEST_PEN = 30  # a mark must somewhere be this strong
_DUST = 28  # on a crowded page, marks with fewer pixels than this are not even looked at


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
        is_inked, pore = self.patch() > 0, self.size // 40 | 1
        if pore > 1:  # chalk and pencil leave pinholes, which are no part of the outline
            is_inked = closing(np.pad(is_inked, 1), (pore, pore))
        return pen_width(is_inked)

    @property
    def length(self) -> float:
        """How far the pen went."""
        return len(self.rows) / self.pen_width

    @property
    def is_winding(self) -> bool:
        """Whether it has more to it than a dash or a dot has."""
        return self.length > 1.5 * self.size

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
    nearby = dilate(ink, (_stroke_reach(ink),) * 2)
    edges = np.maximum(np.arange(256) * _EDGE, FAINTEST_INK).astype(np.uint8)
    regions = Regions(ink > edges[nearby], corners=True)
    labels = regions.labels
    strong_pixels = np.bincount(labels[ink >= _FAINTEST_PEN], minlength=1)
    kept = np.flatnonzero(strong_pixels[1:] >= 3) + 1
    if len(kept) > MAX_MARKS:
        kept = kept[strong_pixels[kept] >= _DUST]
    if len(kept) > MAX_MARKS:
        raise GlassnetError(f"The picture has over {MAX_MARKS:,} marks. Crop it to the digits.")
    boxes, found = regions.boxes, {}
    for label in kept:
        down, across = boxes[label - 1]
        rows, columns = np.nonzero(labels[down, across] == label)
        rows, columns = rows + down.start, columns + across.start
        strength = ink[rows, columns]
        peak = float(np.sort(strength)[len(strength) * 9 // 10])
        full = np.maximum(nearby[rows, columns], 0.5 * peak, dtype=np.float32)
        cover = np.clip((strength / full - 0.25) / 0.4, 0.1, 1)
        if peak >= 0.8 * _FAINTEST_PEN:
            found[Mark(rows, columns, cover).part(strength > _FRINGE * peak)] = peak
    return found


def _stroke_reach(ink: Array) -> int:
    """A window that spans a stroke and its blur, but leaves a faint neighbour to itself."""
    lines = ink[::4]
    is_inked = lines > max(FAINTEST_INK, lines.max() // 4)
    crossings = int(np.count_nonzero(is_inked[:, 1:] > is_inked[:, :-1]))
    width = np.count_nonzero(is_inked) / max(crossings, 1)
    return int(np.clip(2 * width, max(5, max(ink.shape) / 150), max(9, max(ink.shape) / 12))) | 1


def weighted_median(values: Sequence[float], weights: Sequence[float]) -> float:
    return float(
        np.quantile(np.array(values), 0.5, weights=np.array(weights), method="inverted_cdf")
    )
