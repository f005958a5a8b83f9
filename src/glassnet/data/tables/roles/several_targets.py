"""Several columns of amounts to predict at once."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from glassnet.data.dataset import Decision
from glassnet.data.tables.cells.parsing import Cells
from glassnet.data.tables.roles.target import Target, read_known_target, read_target
from glassnet.data.tables.table import Table
from glassnet.data.targets.answers import FEWEST, Amounts, Task
from glassnet.data.targets.decoders import NumbersDecoder
from glassnet.errors import GlassnetError
from glassnet.nn import Array
from glassnet.notes import Option
from glassnet.wording import listed


def read_targets(
    table: Table, positions: Sequence[int], task: Task | None
) -> tuple[Target, dict[int, Decision]]:
    """One target, at the first position, that holds them all; and what became of each column."""
    if len(positions) == 1:
        target = read_target(Cells(table, positions[0]), task)
        return target, {target.position: target.decision}
    names = listed([table.names[position] for position in positions])
    try:
        parts = [
            read_target(Cells(table, position), task or "regression") for position in positions
        ]
    except GlassnetError as error:
        if Option("task", "classification") not in error.note.parts:
            raise
        cell = str(error).partition(". The target must")[0]
        raise GlassnetError(f"Several targets ({names}) must all be amounts. {cell}.") from error
    if task == "classification":
        raise GlassnetError(f"Several targets ({names}) must be amounts. For classes, name one.")
    rows = reduce(np.intersect1d, [part.rows for part in parts])
    if len(rows) < FEWEST:
        raise GlassnetError(f"Only {len(rows)} rows have all of {names}. It takes {FEWEST}.")
    answers, notes = Amounts.of([p.answers for p in parts]), [n for p in parts for n in p.notes]
    target = replace(parts[0], answers=answers, rows=rows, notes=notes)
    return target, {part.position: part.decision for part in parts}


def read_known_targets(
    table: Table, positions: Sequence[int], decoder: NumbersDecoder
) -> tuple[Array, Array, list[str]]:
    """For scoring a model: the rows that have every answer, their targets, and notes."""
    wanted = decoder.output_names()
    if len(positions) != decoder.size:
        raise GlassnetError(f"The model predicts {listed(wanted)}. Name a column for each.")
    by_name = {table.names[position]: position for position in positions}
    if by_name.keys() == set(wanted):
        positions = [by_name[name] for name in wanted]
    pairs = zip(positions, decoder.parts, strict=True)
    read = [read_known_target(Cells(table, position), part) for position, part in pairs]
    rows = reduce(np.intersect1d, [known for known, _, _ in read])
    targets = np.hstack([values[np.searchsorted(known, rows)] for known, values, _ in read])
    return rows, targets, [note for _, _, notes in read for note in notes]
