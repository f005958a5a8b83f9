"""Reading a new table as a trained model needs it: by column name, and as in training."""

import math
from collections.abc import Iterator

import numpy as np
import polars as pl

from glassnet.data.codecs import Encoder
from glassnet.data.tables.cells import Cells
from glassnet.data.tables.encoder import CategoryColumn, NumberColumn, TableEncoder
from glassnet.data.tables.pixels import label_position, pixels_for
from glassnet.data.tables.table import Table
from glassnet.data.tables.values import EMPTY, Labels, Numbers, Values, encode_columns
from glassnet.errors import GlassnetError
from glassnet.nn import Array
from glassnet.wording import counted, listed, quoted

_FAR = 20  # standard deviations


def inputs_from(encoder: Encoder, table: Table) -> tuple[Array, list[str]]:
    """A table as the inputs of any model that can take one, and notes."""
    if encoder.kind == "table":
        return encode_table(encoder, table)
    if encoder.kind == "pixels":
        return pixels_for(encoder, table), []
    if encoder.kind != "numbers":
        raise GlassnetError(f"This model does not take tables, such as {table.name}.")
    named = [position for name in encoder.names if (position := table.find(name)) is not None]
    positions = named if len(named) == len(encoder.names) else range(len(table.names))
    columns = [Cells(table, position).numbers().values for position in positions]
    return encoder.encode(np.column_stack(columns)), []


def target_position(encoder: Encoder, table: Table, chosen: str | None) -> int:
    """Where the right answers are, in a table that a model is to be scored on."""
    position = None
    if chosen is not None:
        position = table.choose(chosen)
    elif encoder.kind == "pixels":
        position = label_position(table, math.prod(encoder.shape))
    elif encoder.kind == "table" and encoder.target:
        by_order = _goes_by_order(encoder, table) and encoder.target in encoder.header
        if not by_order:
            position = table.choose(encoder.target)
        elif len(table.names) == len(encoder.header):
            position = encoder.header.index(encoder.target)
    if position is None:
        raise GlassnetError(f"{table.name} needs a column of right answers. Name it with --target.")
    return position


def encode_table(encoder: TableEncoder, table: Table) -> tuple[Array, list[str]]:
    """The network's inputs, and notes on cells that the model cannot make sense of."""
    notes: list[str] = []
    if table.has_header and _goes_by_order(encoder, table):
        notes.append("The model learned from columns with no names, so these are taken in order.")

    def read() -> Iterator[Values]:
        for column, position in zip(encoder.columns, _positions(encoder, table), strict=True):
            cells = Cells(table, position)
            values = (
                _labels(column, cells, notes)
                if isinstance(column, CategoryColumn)
                else _numbers(column, cells, notes)
            )
            if len(values) > 1 and values.is_empty.all():
                notes.append(f"The column {quoted(column.name)} is empty in every row.")
            yield values

    return encode_columns(encoder.columns, read()), notes


def _positions(encoder: TableEncoder, table: Table) -> list[int]:
    names = [column.name for column in encoder.columns]
    found = [table.find(name) for name in names]
    if _goes_by_order(encoder, table):
        return encoder.positions(len(table.names))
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
    return [position for position in found if position is not None]


def _goes_by_order(encoder: TableEncoder, table: Table) -> bool:
    """Order is all there is to go by, if either this table or the training one had no names."""
    names = enumerate(encoder.header, 1)
    was_nameless = bool(encoder.header) and all(n in (f"column {i}", f"x{i}") for i, n in names)
    is_matched = all(table.find(column.name) is not None for column in encoder.columns)
    return not table.has_header or (was_nameless and not is_matched)


def _labels(column: CategoryColumn, cells: Cells, notes: list[str]) -> Labels:
    labels = cells.labels(known=column.categories)
    if (is_new := (labels.positions_in(column.categories) == EMPTY) & ~labels.is_empty).any():
        new = [labels.names[code] for code in np.unique(labels.codes[is_new])]
        notes.append(
            f"The model knows no {listed([quoted(name) for name in new[:6]], 5)} in column"
            f" {quoted(column.name)}, so in {counted(int(is_new.sum()), 'row')} it counts as empty."
        )
    return labels


def _numbers(column: NumberColumn, cells: Cells, notes: list[str]) -> Numbers:
    is_date = column.kind == "date"
    if is_date:
        numbers = cells.dates(column.day_first)
    else:
        if cells.series.dtype == pl.Boolean or cells.series.dtype.is_temporal():
            cells.series = cells.series.cast(pl.String)
        numbers = _in_percent_or_not(column, cells.numbers(column.unit), notes)
    if len(cells.strays):
        problem = cells.describe_strays(column.kind)
        if len(cells.strays) >= np.count_nonzero(~numbers.is_empty):
            raise GlassnetError(f"{problem}. Correct it, or empty the cell.")
        notes.append(f"{problem}, and counts as empty.")
    if (is_far := np.abs(numbers.values - column.centre) > _FAR * column.scale).any():
        notes.append(
            f"{cells.describe(int(is_far.argmax()))} is far from what the model learned on."
            " Check its unit."
        )
    return numbers


def _in_percent_or_not(column: NumberColumn, numbers: Numbers, notes: list[str]) -> Numbers:
    """Where only one of the two tables has percent signs, 12% may be 12 or 0.12 in the other."""
    if (column.unit == "%") == (numbers.unit == "%") or numbers.is_empty.all():
        return numbers
    factor = 100 if numbers.unit == "%" else 0.01
    size = float(np.nanmean(np.abs(numbers.values)))
    learned = np.hypot(column.centre, column.scale)
    if not size or abs(np.log(size / learned)) <= abs(np.log(size * factor / learned)):
        return numbers
    notes.append(f"In column {quoted(column.name)}, 12% and 12 are taken to mean the same.")
    return Numbers(numbers.values * factor)
