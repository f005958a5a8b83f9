"""Which column each entry is in: by the walls, or else by what is above and below it."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from glassnet.handwriting.layout.grid import Grid
from glassnet.handwriting.reading.entries import Entry, around, joined

Table = list[list[Entry | None]]

_NARROWEST = 0.9  # column, in heights of the writing. Closer walls are one double wall


def find_columns(rows: Sequence[Sequence[Entry]], grid: Grid, size: float) -> Table:
    """Every row comes back as long as the longest, with None for an empty cell."""
    places = np.array([wall.place for wall in grid.walls])
    walls = places[np.diff(places, prepend=-np.inf) > _NARROWEST * size]
    bays: list[list[list[Entry]]] = [[[] for _ in rows] for _ in range(len(walls) + 1)]
    for number, row in enumerate(rows):
        for entry in row:
            bays[walls.searchsorted(np.mean(span_of(entry, grid)))][number].append(entry)

    columns: Table = []
    for number, bay in enumerate(bays):
        is_closed = 0 < number < len(walls)
        bay = [[_as_label(cell)] if is_closed and _is_label(cell) else cell for cell in bay]
        crowded = sum(sum(entry.has_digits for entry in cell) > 1 for cell in bay)
        # A margin and the paper's edge also close a bay, with a whole table in it.
        is_roomy = len(walls) < 3 or crowded > max(sum(map(bool, bay)) / 2, 1)
        if is_closed and not is_roomy:
            columns.append([_one_cell(cell) if cell else None for cell in bay])
        elif any(entry.has_digits or not entry.characters for cell in bay for entry in cell):
            columns += _aligned(bay, grid, size)
    return [list(row) for row in zip(*columns, strict=True)]


def span_of(entry: Entry, grid: Grid) -> tuple[float, float]:
    left, right = grid.offset(np.array(entry.box[::2]), np.full(2, entry.centre[1])).tolist()
    return left, right


def _is_label(entries: list[Entry]) -> bool:
    """Words that run on into several numbers, as in "Best of 1 & 2"."""
    is_running = all(b.box[0] - a.box[2] < 1.2 * a.size for a, b in pairwise(entries))
    return is_running and len(entries) > 2 and not entries[0].characters


def _as_label(entries: list[Entry]) -> Entry:
    return Entry([], around(entry.box for entry in entries), entries[0].size, 1)


def _one_cell(entries: list[Entry]) -> Entry:
    """A cell holds one number, so a small gap in it is no space."""
    numbers = [entry for entry in entries if entry.characters]
    if len(numbers) < 2:
        return joined(entries, "")
    gap = max(b.box[0] - a.box[2] for a, b in pairwise(numbers))
    is_one = gap < 1.2 * numbers[0].size and len(numbers) == len(entries)
    return joined(entries, "" if is_one else " ").doubted()


def _aligned(rows: list[list[Entry]], grid: Grid, size: float) -> Table:
    """The fullest rows set the columns out. Numbers go first, since a title may span several."""
    spans = np.zeros((0, 2))
    cells: list[dict[int, Entry]] = []
    fullest = sorted(range(len(rows)), key=lambda i: -sum(e.has_digits for e in rows[i]))
    for wants_digits in (True, False):
        for number in fullest:
            for entry in _with_words_joined(rows[number]):
                if entry.has_digits != wants_digits:
                    continue
                left, right = span_of(entry, grid)
                overlaps = np.minimum(spans[:, 1], right) - np.maximum(spans[:, 0], left)
                overlaps[[i for i, column in enumerate(cells) if number in column]] = -np.inf
                if len(cells) and overlaps.max() > -0.8 * size:
                    column = int(overlaps.argmax())
                    if wants_digits:
                        spans[column] += (np.array([left, right]) - spans[column]) / 3
                else:
                    column, spans = len(cells), np.vstack([spans, (left, right)])
                    cells.append({})
                cells[column][number] = entry
    columns = [cells[column] for column in spans.sum(axis=1).argsort()]
    for number in range(len(rows)):  # however they overlap, a row's entries keep their order
        filled = [column for column in columns if number in column]
        in_order = sorted((column[number] for column in filled), key=lambda entry: entry.centre)
        for column, entry in zip(filled, in_order, strict=True):
            column[number] = entry
    return [[column.get(number) for number in range(len(rows))] for column in columns]


def _with_words_joined(row: list[Entry]) -> list[Entry]:
    """A name may be several words, and a unit belongs to its number."""
    entries = row[:1]
    for entry in row[1:]:
        last = entries[-1]
        reach = 1.5 * max(last.size, entry.size)
        if not entry.characters and entry.box[0] - last.box[2] < reach:
            entries[-1] = joined([last, entry], "")
        else:
            entries.append(entry)
    return entries
