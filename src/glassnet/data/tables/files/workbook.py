"""The rows of a spreadsheet file: xlsx, and also xls and ods."""

import datetime
import io
import itertools
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from functools import partial

import python_calamine as calamine

from glassnet.data.folders import most_unzipped
from glassnet.data.notation import DecimalMark
from glassnet.data.tables.cells.numbers import decimal_mark
from glassnet.data.tables.cells.spelling import key, name_key
from glassnet.data.tables.files.layout import HEAD_ROWS, Row
from glassnet.errors import GlassnetError
from glassnet.notes import Note, Option
from glassnet.wording import listed, quoted

_ROOMY = 5_000_000  # cells. Sheets that span more must have at least one in twenty filled
_VISIBLE = calamine.SheetVisibleEnum.Visible
_SHEETS = re.compile(r"xl/worksheets/[^/]+|content.xml")
_XLSX_CELL = re.compile(rb' r="([A-Z]{1,3})([0-9]{1,10})"[^>/]*>')
_ODS_TAG = re.compile(rb"<table:(?:covered-)?table( |-row\b|-cell)([^<>]*)")
_REPEATS = re.compile(rb'repeated="([0-9]{1,18})')


class Workbook:
    line_word = "row"
    separator = ""

    def __init__(
        self, content: bytes, name: str, sheet: str | None, expected: Collection[str]
    ) -> None:
        try:
            if content.startswith(b"PK"):
                _check_size(content, name)
            book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
            titles = [
                each.name
                for each in book.sheets_metadata
                if (key(each.name) == key(sheet) if sheet else each.visible == _VISIBLE)
            ]
            if not titles:
                raise GlassnetError(
                    f"{name} has no sheet {quoted(sheet)}. It has: {listed(book.sheet_names)}."
                )
            sheets = {title: _sheet(book, title) for title in titles}
        except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
            raise GlassnetError(
                f"{name} is damaged, locked with a password, or not a spreadsheet."
                " Save it again as xlsx or CSV."
            ) from error
        title = max(sheets, key=lambda title: _promise(*sheets[title], expected))
        others = [other for other in sheets if other != title and sheets[other][0].height]
        note = Note(
            f"Read the sheet {quoted(title)}. ",
            Option("sheet"),
            f" chooses another: {listed(others)}.",
        )
        self.notes: tuple[str, ...] = (note,) if others else ()
        self._sheet = sheets[title]
        # Numbers that were typed as text have the writer's own mark, which true ones then get too.
        head = itertools.islice(sheets[title][0].iter_rows() if sheets[title][0].start else (), 999)
        texts = ([cell for cell in row if isinstance(cell, str)] for row in head)
        self.mark: DecimalMark = decimal_mark(texts) or "."

    def rows(self) -> Iterator[Row]:
        """Those that are not blank."""
        return _rows(*self._sheet, self.mark)


Merges = list[tuple[tuple[int, int], tuple[int, int]]]


def _sheet(book: calamine.CalamineWorkbook, title: str) -> tuple[calamine.CalamineSheet, Merges]:
    try:
        sheet = book.get_sheet_by_name(title, load_merged_cells=True)
        return sheet, sheet.merged_cell_ranges
    except calamine.MergedCellsNotSupported:
        return book.get_sheet_by_name(title, load_merged_cells=False), []


def _rows(sheet: calamine.CalamineSheet, merges: Merges, mark: str = ".") -> Iterator[Row]:
    """A cell that is merged down a column stands for each of its rows."""
    if sheet.start is None:
        return
    lasts = {first: last[0] for first, last in merges if last[0] > first[0]}
    carried: dict[int, tuple[int, str]] = {}  # by column: the last row, and the text
    for row, values in enumerate(sheet.iter_rows()):  # from row 0, but from the first used column
        cells = [_as_shown(value, mark) for value in values]
        is_filled = bool("".join(cells).strip())
        for i, cell in enumerate(cells if lasts else ()):
            if (row, i + sheet.start[1]) in lasts:
                carried[i] = lasts[row, i + sheet.start[1]], cell
            elif i in carried and row <= carried[i][0]:
                cells[i] = carried[i][1]
        if is_filled:
            yield Row(row + 1, cells)


def _as_shown(value: object, mark: str) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", mark)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime.timedelta):
        seconds = round(value.total_seconds(), 3)
        minutes, rest = divmod(abs(seconds), 60)
        clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{rest:06.3f}".removesuffix(".000")
        return "-" * (seconds < 0) + clock
    return str(value).replace("\x00", "")


def _check_size(content: bytes, name: str) -> None:
    """Calamine makes room for each sheet's whole rectangle, and aborts the process if it cannot."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(each.file_size for each in archive.infolist()) > (
            most := most_unzipped(len(content))
        ):
            raise GlassnetError(f"{name} unzips past the limit of {most:,} bytes. Save it as CSV.")
        area = filled = 0
        for path in filter(_SHEETS.fullmatch, archive.namelist()):
            with archive.open(path) as xml:
                blocks = iter(partial(xml.read, 1 << 22), b"")
                rows, columns, count = (_ods if path == "content.xml" else _xlsx)(blocks)
            area, filled = area + rows * columns, filled + count
            if area > max(_ROOMY, 20 * filled):
                raise GlassnetError(
                    f"{name} reaches column {columns:,} and row {rows:,}, past the limit for a"
                    " sheet that is nearly all empty. Clear the stray cells far from the table."
                )


def _xlsx(blocks: Iterator[bytes]) -> tuple[int, int, int]:
    """The last row and column that are filled, and how many cells are."""
    letters, rows, filled = {b"A"}, 0, 0
    for cells in filter(None, map(_XLSX_CELL.findall, blocks)):
        columns, numbers = zip(*cells, strict=True)
        letters.update(columns)
        rows, filled = max(rows, *map(int, {*numbers})), filled + len(cells)
    last = max(letters, key=lambda column: (len(column), column))
    return rows, sum((letter - 64) * 26**i for i, letter in enumerate(reversed(last))), filled


def _ods(blocks: Iterator[bytes]) -> tuple[int, int, int]:
    """The same for all its sheets, one below another. One tag may repeat a row or a cell."""
    rows = columns = filled = row = column = 0
    for tag, attributes in itertools.chain.from_iterable(map(_ODS_TAG.findall, blocks)):
        times = int(match[1]) if (match := _REPEATS.search(attributes)) else 1
        if tag == b" ":
            row = rows
        elif tag == b"-row":
            row, column = row + times, 0
        else:
            column += times
            if b"value" in attributes:
                rows, columns, filled = row, max(columns, column), filled + 1
    return rows, columns, filled


def _promise(
    sheet: calamine.CalamineSheet, merges: Merges, expected: Collection[str]
) -> tuple[int, int]:
    """The likeliest sheet has the expected names in one row, and then the most cells."""
    wanted = set(map(name_key, expected))
    rows = itertools.islice(_rows(sheet, merges), HEAD_ROWS if wanted else 0)
    named = max((len(wanted.intersection(map(name_key, row.cells))) for row in rows), default=0)
    return named, sheet.height * sheet.width
