"""Marking the entries that their surroundings speak against. No reading is changed."""

import re
from collections import Counter

import numpy as np

from glassnet.handwriting.layout.columns import Table, span_of
from glassnet.handwriting.layout.regions import Layout
from glassnet.handwriting.reading.entries import Entry
from glassnet.nn import Array

_FEWEST = 4  # numbers, for a column to show what is usual in it
_RARE = 0.1  # of the table's numbers


def with_doubts(table: Table, layout: Layout) -> Table:
    entries = [entry for row in table for entry in row if entry]
    forms = Counter(form for entry in entries for form in _forms(entry))
    numbers, strays = sum(entry.has_digits for entry in entries), _strays(entries, layout)
    columns = [[e for e in column if e and e.has_digits] for column in zip(*table, strict=True)]
    spans = {entry: span_of(entry, layout.grid) for entry in entries}
    middles = [np.median([sum(spans[e]) / 2 for e in c]) for c in columns if len(c) >= _FEWEST]
    walls = np.array([wall.place for wall in layout.grid.walls])

    def is_doubtful(entry: Entry, column: list[Entry]) -> bool:
        (left, right), size = spans[entry], entry.size
        others = [other for other in column if other is not entry]
        is_among_numbers = len(others) >= _FEWEST - 1
        if not entry.characters:  # a lone letter below a number is a grade, or else a digit
            return (
                is_among_numbers and right - left < 1.5 * size and others[0].box[1] < entry.box[1]
            )
        usual = set().union(*map(_forms, others))
        is_odd = any(forms[form] <= max(_RARE * numbers, 1) for form in _forms(entry) - usual)
        crossed = np.count_nonzero((left + size / 4 < walls) & (walls < right - size / 4))
        return bool(
            (is_odd and is_among_numbers)
            or (crossed and len(table) > 1)
            or sum(left < middle < right for middle in middles) > 1
            or _is_beside(strays, entry)
        )

    return [
        [
            entry.doubted() if entry and is_doubtful(entry, column) else entry
            for entry, column in zip(row, columns, strict=True)
        ]
        for row in table
    ]


def _forms(entry: Entry) -> set[str | int]:
    """Its signs, and each length that its whole part reaches."""
    digits = len(re.split(r"[.,]", entry.text)[0])
    return {*re.sub(r"\d", "", entry.text.replace(",", ".")), *range(1, digits + 1)}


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
