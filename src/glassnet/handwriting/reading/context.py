"""What the rest of a page says about each entry."""

from dataclasses import replace
from itertools import pairwise

from glassnet.handwriting.layout.columns import Table
from glassnet.handwriting.layout.regions import Layout
from glassnet.handwriting.page import SURE
from glassnet.handwriting.reading.entries import Entry, joined

_FEWEST_BOXES = 4


def in_context(table: Table, layout: Layout) -> Table:
    entries = [entry for row in table for entry in row if entry]
    numbers = sum(entry.has_digits for entry in entries)
    if not numbers:
        return []
    columns = [sum(bool(e and e.has_digits) for e in column) for column in zip(*table, strict=True)]
    words = [sum(bool(e and not e.characters) for e in c) for c in zip(*table, strict=True)]
    word_width = sum(e.box[2] - e.box[0] for e in entries if not e.characters)
    is_prose = word_width > 2 * sum(e.box[2] - e.box[0] for e in entries if e.has_digits)
    is_walled = len(layout.grid.walls) >= 3

    def judged(entry: Entry | None, column: int) -> Entry | None:
        is_in_a_table = is_walled or columns[column] >= max(2, len(table) / 4)
        if entry is None:
            return None
        if not entry.characters:  # in a column of names, a doubtful word is one more
            is_a_name = words[column] > 3 * columns[column] + 2
            return replace(entry, confidence=1) if is_a_name else entry
        if not entry.has_digits:  # a sign alone is a stray stroke, unless it stands for a mark
            return entry if is_in_a_table and entry.text in "-+x/=" else None
        # Among words, "is" and "lo" pass for 15 and 10.
        return entry.doubted() if is_prose and not is_in_a_table else entry

    table = [[judged(entry, column) for column, entry in enumerate(row)] for row in table]
    if is_walled:
        return _as_one_number(table, layout) or table
    return _trimmed(table)


def _trimmed(table: Table) -> Table:
    """Without the rows and columns that only stray strokes had made."""
    used = [i for i, row in enumerate(table) if any(row)]
    columns = [column for column in zip(*table[used[0] : used[-1] + 1], strict=True) if any(column)]
    return [list(row) for row in zip(*columns, strict=True)]


def _as_one_number(table: Table, layout: Layout) -> Table | None:
    """A form gives one number a row of square boxes. A row of marks can look the same."""
    lines, walls = layout.grid.lines, layout.grid.walls
    if len(table) > 1 or len(lines) < 2 or len(walls) <= _FEWEST_BOXES:
        return None
    filled = {i: entry for i, entry in enumerate(table[0]) if entry and _may_be_digits(entry)}
    places, digits = list(filled), list(filled.values())
    breadth = (walls[-1].place - walls[0].place) / (len(walls) - 1)
    is_square = breadth < 1.3 * max(b.place - a.place for a, b in pairwise(lines))
    is_unbroken = places[-1] - places[0] == len(places) - 1 > 0
    if is_square and is_unbroken and all(len(e.text) == 1 for e in digits if e.confidence >= SURE):
        return [[joined(digits, "").doubted()]]
    return None


def _may_be_digits(entry: Entry) -> bool:
    return bool(entry.characters) or entry.confidence < SURE
