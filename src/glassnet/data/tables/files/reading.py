"""From a CSV, TSV, xlsx or Parquet file to a Table. Every row that is left out gets a note."""

import gzip
import io
import itertools
import zlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, cast

import numpy as np

from glassnet.data.folders import most_unzipped
from glassnet.data.notation import DateOrder, DecimalMark
from glassnet.data.tables.cells.numbers import decimal_mark
from glassnet.data.tables.files.delimited import Delimited
from glassnet.data.tables.files.frames import read_parquet
from glassnet.data.tables.files.layout import (
    HEAD_ROWS,
    Layout,
    Row,
    count_footer,
    find_layout,
    is_aside,
    may_be_aside,
)
from glassnet.data.tables.table import Table, TextStore, unique_names
from glassnet.errors import GlassnetError
from glassnet.notes import Option
from glassnet.wording import counted, listed, quoted

MAX_CELLS = 400_000_000
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CELLS_IN_A_RUN = 20_000  # few enough to stay in the processor's cache
_FEWEST_ROWS_IN_A_RUN = 100
_TAIL_ROWS = 20
_MOST_ASIDES = 100_000


def read_table(
    source: Path | bytes,
    name: str = "the table",
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    decimal: DecimalMark | None = None,
    dates: DateOrder | None = None,
    header: bool | None = None,
    expected: Collection[str] = (),
) -> Table:
    """Whatever is None is worked out. `expected` column names help to find the header."""
    name = str(source) if isinstance(source, Path) else name
    try:
        with _open(source) as stream:
            signature = stream.read(4)
            stream.seek(0)
            if sheet is not None and signature not in _WORKBOOKS:
                raise GlassnetError(f"{name} is not a spreadsheet, so it has no sheets.")
            if signature == b"PAR1":
                table = read_parquet(stream, name, MAX_CELLS)
                return replace(table, given_decimal=decimal, given_dates=dates)
            if signature in _WORKBOOKS:
                from glassnet.data.tables.files.workbook import Workbook

                book = Workbook(stream.read(), name, sheet, expected)
                decimal = book.mark = decimal or book.mark
                reader: Workbook | Delimited = book
            elif signature.startswith(b"\x1f\x8b"):
                reader = Delimited(_unzipped(stream, name), name, encoding)
            else:
                reader = Delimited(stream, name, encoding)
            rows = reader.rows()
            head = list(itertools.islice(rows, HEAD_ROWS))
            if not head:
                raise GlassnetError(f"{name} is empty.")
            layout = find_layout(head, expected, header)
            body = _Body(name, reader.line_word, layout)
            body.read(itertools.chain(head[layout.start :], rows))
    except UnicodeError as error:
        raise GlassnetError(
            f"{name} is not a table in one encoding, or in the one named ({error})."
            " Save it as UTF-8, or try ",
            Option("encoding", "cp1252"),
            ".",
        ) from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise GlassnetError(f"{name} is damaged or cut short ({error}). Get it again.") from error

    above = [row for row in head[: layout.start] if row is not layout.header]
    return Table(
        name,
        unique_names(body.header[: body.used]),
        body.store,
        np.concatenate(body.lines),
        reader.line_word,
        has_header=layout.header is not None,
        header_is_guess=layout.is_guess,
        decimal=decimal_mark(row.cells for row in head[layout.start :]),
        separator=reader.separator,
        given_decimal=decimal,
        given_dates=dates,
        notes=(*reader.notes, *body.skipped(above, "above the data"), *body.notes),
    )


def _open(source: Path | bytes) -> IO[bytes]:
    if isinstance(source, bytes):
        return io.BytesIO(source)
    # A pipe cannot be read twice.
    return source.open("rb") if source.is_file() else io.BytesIO(source.read_bytes())


def _unzipped(stream: IO[bytes], name: str) -> IO[bytes]:
    most = most_unzipped(stream.seek(0, 2))
    stream.seek(0)
    unzipped = gzip.GzipFile(fileobj=stream)
    if unzipped.seek(most) == most:
        raise GlassnetError(f"{name} unzips past the limit of {most:,} bytes. Unzip it first.")
    unzipped.seek(0)
    return cast(IO[bytes], unzipped)


class _Body:
    """Gathers the rows of data, checks their length, and stores them."""

    def __init__(self, name: str, line_word: str, layout: Layout) -> None:
        self._name, self._line_word, self._has_header = name, line_word, bool(layout.header)
        self.used = 0  # unnamed and empty columns at the end come from a separator after each row
        self._set_header(layout.header.cells if layout.header else [""] * layout.width)
        self.store = TextStore()
        self.lines: list[np.ndarray] = []
        self.notes: list[str] = []
        self._cells_kept = 0

    def read(self, rows: Iterable[Row]) -> None:
        pending: list[Row] = []
        repeated_headers: list[int] = []
        asides: list[Row] = []
        run = max(_CELLS_IN_A_RUN // len(self.header), _FEWEST_ROWS_IN_A_RUN) + _TAIL_ROWS
        for row in rows:
            if row.cells[: len(self._names)] == self._names and self._recognises_header:
                # Files that were joined have a header each, and a log writes a longer one when
                # it gains a column.
                repeated_headers.append(row.line)
                while pending and len(pending[-1].filled) == 1 < len(self._names) - 1:
                    asides.append(pending.pop())  # its title
                if len(row.filled) > len(self._names):
                    self._keep(pending)
                    self._set_header(row.cells)
                    pending = []
            elif may_be_aside(row.cells) and is_aside(row, len(self.header)):
                asides.append(row)
                if len(asides) > _MOST_ASIDES:
                    raise GlassnetError(
                        f"{self._name} is past the limit of {_MOST_ASIDES:,} comments."
                    )
            else:
                pending.append(row)
                if len(pending) == run:
                    self._keep(pending[:-_TAIL_ROWS])
                    pending = pending[-_TAIL_ROWS:]

        end = len(pending) - count_footer(pending[-_TAIL_ROWS:], len(self.header))
        self._keep(pending[:end])
        if not self.lines:
            raise GlassnetError(f"{self._name} has a header, but no rows below it.")
        if repeated_headers:
            lines = listed(repeated_headers, 5)
            self.notes.append(f"Skipped the header where it recurs: {self._line_word} {lines}.")
        self.notes += self.skipped(asides, "as titles, comments or totals")
        self.notes += self.skipped(pending[end:], "below the data")

    def skipped(self, rows: Sequence[Row], where: str) -> list[str]:
        shown = [f"{self._line_word} {row.line} ({quoted(row.filled[0])})" for row in rows[:3]]
        more = f" and {len(rows) - 3} more" if len(rows) > 3 else ""
        return [f"Skipped {', '.join(shown)}{more}, {where}."] if rows else []

    def _set_header(self, cells: list[str]) -> None:
        self.header = cells
        self._names = cells[: max((i + 1 for i, c in enumerate(cells) if c.strip()), default=0)]
        self._recognises_header = any(cell.strip()[:1].isalpha() for cell in cells)
        self.used = max(self.used, len(self._names))

    def _keep(self, rows: list[Row]) -> None:
        if not rows:
            return
        width = len(self.header)
        grid = [row.cells if len(row.cells) == width else self._fitted(row, rows) for row in rows]
        self._cells_kept += len(rows) * width
        if self._cells_kept > MAX_CELLS:
            raise GlassnetError(f"{self._name} is past the limit of {MAX_CELLS:,} cells.")
        self.store.append(grid)
        self.lines.append(np.array([row.line for row in rows], np.int32))
        for position in reversed(range(self.used, width)):
            if any(cells[position].strip() for cells in grid):
                self.used = position + 1
                break

    def _fitted(self, row: Row, neighbours: list[Row]) -> list[str]:
        """A row may differ from the header only by empty cells at its end."""
        width, count = len(self.header), len(row.cells)
        if count >= (len(self._names) or width) and not "".join(row.cells[width:]).strip():
            return (row.cells + [""] * width)[:width]
        others = "the header has" if self._has_header else "the other rows have"
        cure = (
            "If a cell has a separator in it, put that cell in double quotes."
            if count > width
            else "Give it an empty cell for each value that is missing, or remove it."
        )
        if self._has_header and sum(len(other.cells) == width + 1 for other in neighbours) > 2:
            cure += " If each row starts with its own name, as R writes, add a name to the header."
        raise GlassnetError(
            f"{self._name}, {self._line_word} {row.line} has {counted(count, 'cell')},"
            f" but {others} {width}. {cure}"
        )
