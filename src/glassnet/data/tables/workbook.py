"""The rows of a spreadsheet file: xlsx, and also xls and ods."""

import io
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator

import fastexcel
import polars as pl

from glassnet.data.tables.layout import HEAD_ROWS, Row
from glassnet.data.tables.spelling import key, name_key
from glassnet.errors import GlassnetError
from glassnet.notes import Note, Option
from glassnet.wording import listed, quoted

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MAX_UNZIPPED_BYTES = 2_000_000_000
_ROOMY = 5_000_000  # cells. A sheet that spans more must have at least one in twenty filled
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})([0-9]{1,7})"[^>/]*>')


class Workbook:
    line_word = "row"
    separator = ""

    def __init__(
        self, content: bytes, name: str, sheet: str | None, expected: Collection[str]
    ) -> None:
        try:
            if content.startswith(SIGNATURES[0]):
                _check_size(content, name)
            book = fastexcel.read_excel(content)
            titles = [t for t in book.sheet_names if sheet is None or key(t) == key(sheet)]
            if not titles:
                raise GlassnetError(
                    f"{name} has no sheet {quoted(sheet)}. It has: {listed(book.sheet_names)}."
                )
            sheets = {title: _cells(book, title) for title in titles}
        except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
            raise GlassnetError(
                f"{name} is damaged, locked with a password, or not a spreadsheet."
                " Save it again as xlsx or CSV."
            ) from error
        title = max(sheets, key=lambda title: _promise(sheets[title], expected))
        others = [other for other in sheets if other != title and sheets[other].height]
        note = Note(
            f"Read the sheet {quoted(title)}. ",
            Option("sheet"),
            f" chooses another: {listed(others)}.",
        )
        self.notes: tuple[str, ...] = (note,) if others else ()
        self._cells = sheets[title]
        self._rows_read = 0

    def head(self, count: int) -> list[Row]:
        """The first rows that are not blank."""
        self._rows_read = count
        return rows_of(self._cells.head(count))

    def rest(self, width: int) -> Iterator[pl.DataFrame]:
        yield self._cells.slice(self._rows_read)


def rows_of(frame: pl.DataFrame) -> list[Row]:
    """The rows of a frame of text whose last column is "line"."""
    return [Row(line, [cell or "" for cell in cells]) for *cells, line in frame.iter_rows()]


def _check_size(content: bytes, name: str) -> None:
    """fastexcel makes room for a sheet's whole rectangle, and aborts the process if it cannot."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNZIPPED_BYTES:
            raise GlassnetError(
                f"{name} unzips past the limit of {MAX_UNZIPPED_BYTES:,} bytes. Save it as CSV."
            )
        for path in filter(re.compile(r"xl/worksheets/[^/]+$").match, archive.namelist()):
            letters, rows, filled = {b"A"}, 0, 0
            with archive.open(path) as sheet:
                while block := sheet.read(1 << 22):
                    if cells := _FILLED_CELL.findall(block):
                        letters.update(column for column, _ in cells)
                        rows, filled = max(rows, int(cells[-1][1])), filled + len(cells)
            last = max(letters, key=lambda column: (len(column), column))
            columns = sum((letter - 64) * 26**i for i, letter in enumerate(reversed(last)))
            if rows * columns > max(_ROOMY, 20 * filled):
                raise GlassnetError(
                    f"{name} has a sheet that reaches column {last.decode()} and row {rows:,},"
                    " but is nearly all empty. Clear the stray cells far from the table."
                )


def _cells(book: fastexcel.ExcelReader, title: str) -> pl.DataFrame:
    """A sheet's cells as text, with their row numbers and without blank rows."""
    text, numbers = (
        book.load_sheet(title, header_row=None, skip_rows=0, dtypes=kind).to_polars()
        for kind in ("string", "float")
    )
    if text.is_empty():
        return pl.DataFrame({"line": []})
    columns = {}
    for position, (cells, values) in enumerate(zip(text, numbers, strict=True)):
        # As text, fastexcel rounds numbers to nine places.
        is_rounded = (cells.cast(pl.Float64, strict=False) != values).fill_null(False)
        columns[str(position)] = values.cast(pl.String).zip_with(is_rounded, _as_shown(cells))
    is_filled = pl.any_horizontal(pl.exclude("line").str.strip_chars() != "")
    frame = pl.DataFrame(columns).with_columns(line=pl.int_range(1, text.height + 1))
    return frame.filter(is_filled)


def _as_shown(cells: pl.Series) -> pl.Series:
    """fastexcel puts midnight after a plain date, and the calendar's day 0 before a plain time."""
    if not cells.str.starts_with("1900-").any():  # that is, no duration is over a day
        cells = cells.str.strip_prefix("1899-12-31 ")
    return cells.str.replace(r"^(\d{4}-\d\d-\d\d) 00:00:00$", "${1}")


def _promise(cells: pl.DataFrame, expected: Collection[str]) -> tuple[int, int]:
    """The likeliest sheet has the expected names in one row, and then the most cells."""
    wanted = set(map(name_key, expected))
    rows = rows_of(cells.head(HEAD_ROWS))
    named = max((len(wanted.intersection(map(name_key, row.cells))) for row in rows), default=0)
    return named, cells.height * cells.width
