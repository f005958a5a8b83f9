"""How a row of a table becomes the network's inputs. This is all that a model keeps of a table."""

import csv
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from pydantic import Field

from glassnet.data.columns import Column, NumberColumn
from glassnet.data.encoder import Encoded, Encoder
from glassnet.data.tables.cells.spelling import name_key
from glassnet.data.tables.values import Numbers, encode_columns, far_notes, number_columns
from glassnet.errors import GlassnetError
from glassnet.kinds.tables.matrices import Curves
from glassnet.nn import Array, Shape
from glassnet.notes import warn
from glassnet.wording import listed, quoted

if TYPE_CHECKING:
    from glassnet.data.tables.table import Table

_MOST_NOTES = 5
_FEWEST_PIXELS = 16


class TableEncoder(Encoder):
    """The inputs of each column, side by side."""

    kind: Literal["table"] = "table"
    columns: tuple[Column, ...] = Field(min_length=1)
    target: str = ""
    # All the training table's column names in order, to place the cells of rows that have none.
    header: tuple[str, ...] = ()

    @property
    def shape(self) -> Shape:
        return (sum(column.width for column in self.columns),)

    def encode(self, raw: object) -> Array:
        """Takes a pandas or Polars frame, a dict, a list of dicts or of rows, or an array."""
        if self._takes_a_sentence and (isinstance(raw, str) or _are_texts(raw)):
            raw = {self.columns[0].name: raw}
        if isinstance(raw, np.ndarray | list | tuple):
            _check_scale(self.columns, raw)
        is_plain = isinstance(raw, np.ndarray) and raw.dtype.kind in "biuf" and raw.ndim in (1, 2)
        if is_plain and self._curves.has_only_numbers:
            return self._from_matrix(np.atleast_2d(np.asarray(raw)))
        encoded = self._from_rows(raw)
        warn(encoded.notes)
        return encoded.inputs

    def _from_matrix(self, x: Array) -> Array:
        inputs, is_usual = self._curves.encode(x)
        if not is_usual:
            cells = number_columns(np.asfortranarray(x))
            cells = [cells[i] for i in self.positions(len(cells))]
            notes = [n for pair in zip(self.columns, cells, strict=True) for n in _far(*pair)]
            warn(notes[:_MOST_NOTES])
        return encode_columns(self.columns, cells) if inputs is None else inputs

    @property
    def _curves(self) -> Curves:
        kept: Curves | None = vars(self).get("_kept_curves")
        if kept is None or kept.columns is not self.columns:  # as after model_copy
            kept = vars(self)["_kept_curves"] = Curves(self.columns)
        return kept

    @property
    def _takes_a_sentence(self) -> bool:
        return len(self.columns) == 1 and self.columns[0].kind == "text"

    def from_text(self, text: str) -> Encoded:
        """Such as 3,red or size=3,colour=red, or a whole sentence if it takes just that."""
        if self._takes_a_sentence:
            return self.from_values([text.removeprefix(f"{self.columns[0].name}=")])
        cells = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
        if cells and all("=" in cell[1:] for cell in cells):
            pairs = [cell.split("=", 1) for cell in cells]
            keys = [name_key(name) for name, _ in pairs]
            known = {column.name for column in self.columns}
            row = dict(pairs)
            if len(row) < len(pairs) or (len(set(keys)) < len(keys) and not known >= row.keys()):
                twice = pairs[max(range(len(keys)), key=lambda i: keys.count(keys[i]))][0]
                raise GlassnetError(f"The row gives {quoted(twice)} twice. Keep the one you mean.")
            return self._from_rows(row)
        if len(cells) == 1 and len(self.columns) > 1:
            raise GlassnetError(
                f"{quoted(text)} is not a file, nor a row like 5.1,3.5,red or size=5.1,colour=red."
            )
        return self.from_values(cells)

    def from_values(self, values: list[Any]) -> Encoded:
        return self._from_rows([values])

    def from_table(self, table: "Table") -> Encoded:
        from glassnet.kinds.tables.matching import positions_by_name, read_column

        notes: list[str] = []
        if not self._goes_by_order(table):
            positions = positions_by_name(
                [column.name for column in self.columns], table, self.header
            )
        else:
            positions = self.positions(len(table.names))
            if table.has_header:
                notes.append(
                    "The model learned from columns with no names, so these are taken in order."
                )
        pairs = zip(self.columns, positions, strict=True)
        inputs = encode_columns(self.columns, (read_column(c, table, i, notes) for c, i in pairs))
        return Encoded(inputs, tuple(notes))

    def target_position(self, table: "Table") -> int | None:
        if self._goes_by_order(table) and self.target in self.header:
            return self.header.index(self.target) if len(table.names) == len(self.header) else None
        return table.choose(self.target) if self.target else None

    @property
    def expected_names(self) -> tuple[str, ...]:
        return self.header

    @property
    def fields(self) -> tuple[Column, ...]:
        return self.columns

    def positions(self, count: int) -> list[int]:
        """Where each column is in a row of `count` cells that have no names.

        Such a row has just the model's columns, or all the training table's, with or without
        the target.
        """
        names = [column.name for column in self.columns]
        for layout in (names, [n for n in self.header if n != self.target], self.header):
            places = {name: place for place, name in enumerate(layout)}
            if len(layout) == count and all(name in places for name in names):
                return [places[name] for name in names]
        raise GlassnetError(
            f"This model takes {len(names)} values a row ({listed(names)}), not {count}."
        )

    def _from_rows(self, raw: object) -> Encoded:
        from glassnet.data.tables.files.frames import as_table

        return self.from_table(as_table(raw))

    def _goes_by_order(self, table: "Table") -> bool:
        """Order is all there is to go by, if either this table or the training one had no names."""
        names = enumerate(self.header, 1)
        was_nameless = bool(self.header) and all(n in (f"column {i}", f"x{i}") for i, n in names)
        is_matched = all(table.find(column.name) is not None for column in self.columns)
        return not table.has_header or (was_nameless and not is_matched)


def _are_texts(raw: Any) -> bool:
    """A list or a frame's column of them, which must not be taken for the cells of one row."""
    is_flat = isinstance(raw, list | tuple) or len(getattr(raw, "shape", ())) == 1
    return is_flat and any(isinstance(cell, str) for cell in raw)


def _check_scale(columns: Sequence[Column], raw: object) -> None:
    """Refuse pixels from 0 to 1, if the model learned them as flat rows from 0 to 255."""
    if len(columns) < _FEWEST_PIXELS:
        return
    try:
        x = np.asarray(raw)
    except ValueError:  # rows of unequal length, which the encoder will name
        return
    if x.dtype.kind not in "biuf" or not x.size or not (0 < x.max() <= 1 and x.min() >= 0):
        return
    # Sparse counts are often all 0 or 1, so whole numbers need stronger evidence than fractions.
    usual = 3 if (x != x.astype(bool)).any() else 20
    centres = np.array([c.centre for c in columns if isinstance(c, NumberColumn)])
    if (centres > usual).sum() >= _FEWEST_PIXELS:
        raise GlassnetError(
            "These numbers run from 0 to 1, but the model learned from larger ones, with averages"
            f" up to {centres.max():.3g}. Give them as in training: pixels from 0 to 255, say."
        )


def _far(column: Column, numbers: Numbers) -> list[str]:
    def describe(row: int) -> str:
        return f"The input, row {row + 1}, column {quoted(column.name)}: {numbers.values[row]:g}"

    return far_notes(column, numbers.values, describe) if isinstance(column, NumberColumn) else []
