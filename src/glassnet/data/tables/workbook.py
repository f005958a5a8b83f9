"""The rows of a spreadsheet file: xlsx, and also xls and ods."""

from collections.abc import Collection, Iterator

import fastexcel
import polars as pl

from glassnet.data.tables.layout import HEAD_ROWS, Row
from glassnet.data.tables.spelling import key, name_key
from glassnet.data.wording import listed, quoted
from glassnet.errors import GlassnetError

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Workbook:
    line_word = "row"
    separator = ""

    def __init__(
        self, content: bytes, name: str, sheet: str | None, expected: Collection[str]
    ) -> None:
        try:
            book = fastexcel.read_excel(content)
            titles = [t for t in book.sheet_names if sheet is None or key(t) == key(sheet)]
            if not titles:
                raise GlassnetError(
                    f"{name} has no sheet {quoted(sheet)}. It has: {listed(book.sheet_names)}."
                )
            sheets = {title: _cells(book, title) for title in titles}
        except fastexcel.FastExcelError as error:
            raise GlassnetError(
                f"{name} is damaged, locked with a password, or not a spreadsheet."
                " Save it again as xlsx or CSV."
            ) from error
        title = max(sheets, key=lambda title: _promise(sheets[title], expected))
        others = [other for other in sheets if other != title and sheets[other].height]
        note = f"Read the sheet {quoted(title)}. --sheet chooses another: {listed(others)}."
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
        columns[str(position)] = values.cast(pl.String).zip_with(is_rounded, cells)
    is_filled = pl.any_horizontal(pl.exclude("line").str.strip_chars() != "")
    frame = pl.DataFrame(columns).with_columns(line=pl.int_range(1, text.height + 1))
    return frame.filter(is_filled)


def _promise(cells: pl.DataFrame, expected: Collection[str]) -> tuple[int, int]:
    """The likeliest sheet has the expected names in one row, and then the most cells."""
    wanted = set(map(name_key, expected))
    rows = rows_of(cells.head(HEAD_ROWS))
    named = max((len(wanted.intersection(map(name_key, row.cells))) for row in rows), default=0)
    return named, cells.height * cells.width
