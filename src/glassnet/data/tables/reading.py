"""From a CSV, TSV or xlsx file to a Table. Every row that is left out gets a note."""

import io
import itertools
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np
import polars as pl

from glassnet.data.tables.delimited import Delimited
from glassnet.data.tables.layout import (
    ASIDE,
    HEAD_ROWS,
    Layout,
    Row,
    count_footer,
    find_layout,
    is_aside,
)
from glassnet.data.tables.numbers import decimal_mark
from glassnet.data.tables.table import DecimalMark, Parked, Table, unique_names
from glassnet.data.tables.workbook import SIGNATURES, Workbook, rows_of
from glassnet.errors import GlassnetError
from glassnet.notes import Option
from glassnet.wording import counted, listed, quoted

MAX_COLUMNS = 20_000
MAX_CELLS = 400_000_000
_CELLS_IN_MEMORY = 2_500_000
_TAIL_ROWS = 20


def read_table(
    source: Path | bytes,
    name: str = "the table",
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    decimal: DecimalMark | None = None,
    day_first: bool | None = None,
    expected: Collection[str] = (),
) -> Table:
    """Whatever is None is worked out. `expected` column names help to find the header."""
    name = str(source) if isinstance(source, Path) else name
    try:
        with _open(source) as stream:
            is_workbook = stream.read(4) in SIGNATURES
            stream.seek(0)
            if sheet is not None and not is_workbook:
                raise GlassnetError(f"{name} is not a spreadsheet, so it has no sheets.")
            reader = (
                Workbook(stream.read(), name, sheet, expected)
                if is_workbook
                else Delimited(stream, name, encoding)
            )
            head = reader.head(HEAD_ROWS)
            if not head:
                raise GlassnetError(f"{name} is empty.")
            if max(len(row.cells) for row in head) > MAX_COLUMNS:
                raise GlassnetError(f"{name} is past the limit of {MAX_COLUMNS:,} columns.")
            layout = find_layout(head, expected)
            body = _Body(name, reader.line_word, layout)
            body.read(itertools.chain([head[layout.start :]], reader.rest(layout.width)))
    except UnicodeError as error:
        raise GlassnetError(
            f"{name} is not all in one encoding, or not in the one named ({error})."
            " Save it as UTF-8, or try ",
            Option("encoding", "cp1252"),
            ".",
        ) from error

    above = [row for row in head[: layout.start] if row is not layout.header]
    # Semicolons are the mark of countries where 1.234 may be over a thousand.
    usual_mark: DecimalMark | None = None if reader.separator == ";" else "."
    return Table(
        name,
        unique_names((layout.header.cells if layout.header else [""] * layout.width)[: body.width]),
        body.parts,
        np.concatenate(body.lines),
        reader.line_word,
        has_header=layout.header is not None,
        decimal=decimal or decimal_mark(row.cells for row in head) or usual_mark,
        separator=reader.separator,
        day_first=day_first,
        notes=(*reader.notes, *body.skipped(above, "above the data"), *body.notes),
    )


def _open(source: Path | bytes) -> BinaryIO:
    if isinstance(source, bytes):
        return io.BytesIO(source)
    # A pipe cannot be read twice.
    return source.open("rb") if source.is_file() else io.BytesIO(source.read_bytes())


class _Body:
    """Gathers the rows of data, checks their length, and parks all but the last on disk."""

    def __init__(self, name: str, line_word: str, layout: Layout) -> None:
        self._name, self._line_word, self._layout = name, line_word, layout
        header = layout.header.cells if layout.header else []
        # Unnamed and empty columns at the end come from a separator after each row.
        self.width = max((i + 1 for i, cell in enumerate(header) if cell.strip()), default=0)
        self._shortest = self.width or layout.width
        self.parts: list[pl.DataFrame | Parked] = []
        self.lines: list[np.ndarray] = []
        self.notes: list[str] = []
        self._ragged: dict[int, Row] = {}
        self._repeated_headers: list[int] = []
        self._asides: list[Row] = []

    def read(self, blocks: Iterable[list[Row] | pl.DataFrame]) -> None:
        pending = self._frame([])
        for block in blocks:
            frame = self._frame(block) if isinstance(block, list) else block
            pending = pending.vstack(self._without_asides(self._without_headers(frame)))
            if len(self._ragged) > _TAIL_ROWS:
                self._refuse_ragged()
            if pending.height * pending.width > _CELLS_IN_MEMORY:
                self.parts.append(Parked(self._keep(pending.head(-_TAIL_ROWS))))
                pending = pending.tail(_TAIL_ROWS)

        tail = [self._ragged.get(row.line, row) for row in rows_of(pending.tail(_TAIL_ROWS))]
        footer = tail[len(tail) - count_footer(tail, self._layout.width) :]
        for row in footer:
            self._ragged.pop(row.line, None)
        if self._ragged:
            self._refuse_ragged()
        if pending.is_empty():
            raise GlassnetError(f"{self._name} has a header, but no rows below it.")
        self.parts.append(self._keep(pending.head(pending.height - len(footer))))
        if self._repeated_headers:
            lines = listed(self._repeated_headers, 5)
            self.notes.append(f"Skipped the header where it recurs: {self._line_word} {lines}.")
        self.notes += self.skipped(self._asides, "as comments or totals")
        self.notes += self.skipped(footer, "below the data")

    def skipped(self, rows: Sequence[Row], where: str) -> list[str]:
        shown = [f"{self._line_word} {row.line} ({quoted(row.filled[0])})" for row in rows[:3]]
        more = f" and {len(rows) - 3} more" if len(rows) > 3 else ""
        return [f"Skipped {', '.join(shown)}{more}, {where}."] if rows else []

    def _frame(self, rows: list[Row]) -> pl.DataFrame:
        width, grid = self._layout.width, []
        for row in rows:
            cells = row.cells
            if len(cells) != width:
                if len(cells) < self._shortest or "".join(cells[width:]).strip():
                    self._ragged[row.line] = row
                cells = (cells + [""] * width)[:width]
            grid.append(cells)
        columns = zip(*grid, strict=True) if grid else [()] * width
        series = [pl.Series(str(i), cells, pl.String) for i, cells in enumerate(columns)]
        return pl.DataFrame([*series, pl.Series("line", [row.line for row in rows], pl.Int64)])

    def _without_headers(self, frame: pl.DataFrame) -> pl.DataFrame:
        """Files that were joined end to end have a header for each."""
        header = self._layout.header
        if header is None or not any(cell.strip()[:1].isalpha() for cell in header.cells):
            return frame
        first = header.cells.index(header.filled[0])
        suspects = rows_of(frame.filter(frame[str(first)] == header.cells[first]))
        lines = [row.line for row in suspects if row.cells == header.cells]
        self._repeated_headers += lines
        return frame.filter(~pl.col("line").is_in(lines)) if lines else frame

    def _without_asides(self, frame: pl.DataFrame) -> pl.DataFrame:
        suspects = rows_of(frame.filter(frame["0"].str.contains(ASIDE)))
        rows = (self._ragged.get(row.line, row) for row in suspects)
        asides = [row for row in rows if is_aside(row, self._layout.width)]
        for row in asides:
            self._ragged.pop(row.line, None)
        self._asides += asides
        return frame.filter(~pl.col("line").is_in([row.line for row in asides]))

    def _keep(self, frame: pl.DataFrame) -> pl.DataFrame:
        self.lines.append(frame["line"].to_numpy())
        if sum(map(len, self.lines)) * self._layout.width > MAX_CELLS:
            raise GlassnetError(f"{self._name} is past the limit of {MAX_CELLS:,} cells.")
        for position in reversed(range(self.width, self._layout.width)):
            if (frame[str(position)].str.strip_chars() != "").any():
                self.width = position + 1
                break
        return frame.drop("line")

    def _refuse_ragged(self) -> None:
        row, width = next(iter(self._ragged.values())), self._layout.width
        others = "the header has" if self._layout.header else "the other rows have"
        cure = (
            "If a cell has a separator in it, put that cell in double quotes."
            if len(row.cells) > width
            else "Give it an empty cell for each value that is missing, or remove it."
        )
        if self._layout.header and len(row.cells) == width + 1 and len(self._ragged) > 2:
            cure += " If each row starts with its own name, as R writes, add a name to the header."
        raise GlassnetError(
            f"{self._name}, {self._line_word} {row.line} has {counted(len(row.cells), 'cell')},"
            f" but {others} {width}. {cure}"
        )
