"""Reading a new table as a trained model needs it: by column name, and as in training."""

from collections.abc import Sequence

import numpy as np

from glassnet.data.columns import CategoryColumn, Column, NumberColumn
from glassnet.data.sentences import SentenceColumn
from glassnet.data.tables.cells.parsing import Cells
from glassnet.data.tables.table import Table
from glassnet.data.tables.values import Labels, Numbers, Sentences, Values, far_notes
from glassnet.errors import GlassnetError
from glassnet.nn import Array
from glassnet.wording import counted, listed, quoted


def numbers_named(names: Sequence[str], table: Table) -> Array:
    """Those columns as a matrix, or if any is missing, all the columns in their order."""
    named = [position for name in names if (position := table.find(name)) is not None]
    positions = named if len(named) == len(names) else range(len(table.names))
    return np.column_stack([Cells(table, position).numbers().values for position in positions])


def read_column(column: Column, table: Table, position: int, notes: list[str]) -> Values:
    """Adds notes on the cells that the model cannot make sense of."""
    cells = Cells(table, position)
    values = (
        _labels(column, cells, notes)
        if column.kind == "category"
        else _sentences(column, cells, notes)
        if column.kind == "text"
        else _numbers(column, cells, notes)
    )
    if len(values) > 1 and values.is_empty.all():
        notes.append(f"The column {quoted(column.name)} is empty in every row.")
    return values


def positions_by_name(names: Sequence[str], table: Table, header: Sequence[str]) -> list[int]:
    """`header` is the training table's, which may have had a name twice as well."""
    found = [table.find(name) for name in names]
    exact = set(names).intersection(table.names)
    missing = [
        name
        for name, position in zip(names, found, strict=True)
        if position is None or (name not in exact and table.names[position] in exact)
    ]
    if missing:
        raise GlassnetError(
            f"{table.name} lacks the column{'s' * (len(missing) > 1)}"
            f" {listed([repr(name) for name in missing])}, which the model needs."
            + table.suggestion(missing[0], taken=found)
        )
    positions = [position for position in found if position is not None]
    for position in positions:
        if rivals := [i for i in table.rivals(position) if table.names[i] not in header]:
            raise GlassnetError(
                f"{table.name} has {quoted(table.names[position])} twice, as columns"
                f" {position + 1} and {rivals[0] + 1}. Remove or rename the one that is not meant."
            )
    return positions


def _labels(column: CategoryColumn, cells: Cells, notes: list[str]) -> Labels:
    labels, is_new = cells.labels_among(column.categories, column.hashing)
    if column.lacks_words:
        column.meet(cells.labels().names)
    if is_new.any():
        new = [labels.names[code] for code in np.unique(labels.codes[is_new])]
        notes.append(
            f"The model knows no {listed([quoted(name) for name in new[:6]], 5)} in column"
            f" {quoted(column.name)}, so in {counted(int(is_new.sum()), 'row')} it counts as empty."
        )
    return labels


def _sentences(column: SentenceColumn, cells: Cells, notes: list[str]) -> Sentences:
    sentences = cells.sentences()
    has_word = np.array([*map(column.knows_a_word, sentences.pieces_in())], bool)
    if count := np.count_nonzero(~(has_word | sentences.is_empty)):
        notes.append(
            f"In {counted(int(count), 'row')}, the model knows no word of {quoted(column.name)}."
            " Do not rely on such an answer."
        )
    return sentences


def _numbers(column: NumberColumn, cells: Cells, notes: list[str]) -> Numbers:
    if column.kind == "date":
        numbers = cells.dates(column)
    else:
        if cells.kind in "bM":
            cells.read_as_text()
        numbers = cells.numbers(column, column.limits)
    if len(cells.strays):
        problem = cells.describe_strays(column.kind)
        if len(cells.strays) >= np.count_nonzero(~numbers.is_empty):
            raise GlassnetError(f"{problem}. Correct it, or empty the cell.")
        notes.append(f"{problem}, and counts as empty.")
    notes += far_notes(column, numbers.values, cells.describe)
    return numbers
