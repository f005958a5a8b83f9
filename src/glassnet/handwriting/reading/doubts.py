"""Marking the entries that their surroundings speak against. No reading is changed."""

import re
from collections import Counter

import numpy as np

from glassnet.handwriting.layout.columns import Table, span_of
from glassnet.handwriting.layout.regions import Layout
from glassnet.handwriting.reading.entries import Entry
from glassnet.nn import Array

_FEWEST = 4  # numbers, for a column to show what is usual in it
_RARE, _RARE_IN_A_COLUMN = 0.1, 0.2  # of the table's numbers, and of a column's
_DWARF = 0.62  # of the usual height. What is lower may be a scrap, or a printed letter


def with_doubts(table: Table, layout: Layout) -> Table:
    entries = [entry for row in table for entry in row if entry]
    numbers = [entry for entry in entries if entry.has_digits]
    columns = [[e for e in column if e and e.has_digits] for column in zip(*table, strict=True)]
    spans = {entry: span_of(entry, layout.grid) for entry in entries}
    middles = [np.median([sum(spans[e]) / 2 for e in c]) for c in columns if len(c) >= _FEWEST]
    walls, strays = np.array([wall.place for wall in layout.grid.walls]), _strays(entries, layout)
    with_signs = [entry for entry in numbers if not entry.text.isdigit()]
    common = _usual_forms(numbers, _RARE)
    forms = [common | _usual_forms(column, _RARE_IN_A_COLUMN) for column in columns]
    heights = [np.quantile([e.size for e in (c if c[2:] else numbers)], 0.7) for c in columns]

    def is_doubtful(entry: Entry, place: int) -> bool:
        (left, right), size, column = spans[entry], entry.size, columns[place]
        if not entry.characters:  # a short word below a number is a grade, or else a number
            is_below = len(column) >= _FEWEST - 1 and column[0].box[1] < entry.box[1]
            widest = max(size, *(np.ptp(spans[other]) for other in column), 0)
            return bool(is_below and right - left < widest + size / 2)
        crossed = np.count_nonzero((left + size / 4 < walls) & (walls < right - size / 4))
        return bool(
            (len(column) >= _FEWEST and _forms(entry) - forms[place])
            or (len(numbers) >= _FEWEST and with_signs == [entry])
            or (entry.has_digits and size < _DWARF * heights[place])
            or (entry.text == "1" and _is_among_long(entry, column))  # it may be any stroke
            or (crossed and len(table) > 1)
            or sum(left < middle < right for middle in middles) > 1
            or _is_beside(strays, entry)
        )

    return [
        [e.doubted() if e and is_doubtful(e, place) else e for place, e in enumerate(row)]
        for row in table
    ]


def _is_among_long(entry: Entry, column: list[Entry]) -> bool:
    return min((len(other.text) for other in column if other is not entry), default=0) > 3


def _usual_forms(entries: list[Entry], rare: float) -> set[str | int]:
    counts = Counter(form for entry in entries for form in _forms(entry))
    return {form for form, count in counts.items() if count > max(rare * len(entries), 1)}


def _forms(entry: Entry) -> set[str | int]:
    """Its signs, and each length that its whole part reaches, or 0 if it has none."""
    digits = len(re.split(r"[.,]", entry.text)[0])
    return {*re.sub(r"\d", "", entry.text.replace(",", ".")), *range(min(digits, 1), digits + 1)}


def _strays(entries: list[Entry], layout: Layout) -> Array:
    """The boxes of marks that are too large for dirt, and are in no entry."""
    boxes = np.reshape([m.box for m in layout.marks if m.size > 0.4 * layout.size], (-1, 4))
    centres, is_read = (boxes[:, :2] + boxes[:, 2:]) / 2, np.zeros(len(boxes), bool)
    for entry in entries:
        is_read |= ((centres >= entry.box[:2]) & (centres <= entry.box[2:])).all(axis=1)
    strays: Array = boxes[~is_read]
    return strays


def _is_beside(boxes: Array, entry: Entry) -> bool:
    across, down = np.maximum(boxes[:, :2] - entry.box[2:], entry.box[:2] - boxes[:, 2:]).T
    return bool(((across < 0.7 * entry.size) & (down < -0.1 * entry.size)).any())
