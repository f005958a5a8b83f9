"""The rows of a spreadsheet file: xlsx, and also xls and ods."""

import datetime
import io
import itertools
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator

import python_calamine as calamine

from glassnet.data.tables.cells.spelling import key, name_key
from glassnet.data.tables.files.layout import HEAD_ROWS, Row
from glassnet.errors import GlassnetError
from glassnet.notes import Note, Option
from glassnet.wording import listed, quoted

MAX_UNZIPPED_BYTES = 2_000_000_000
_ROOMY = 5_000_000  # cells. A sheet that spans more must have at least one in twenty filled
_VISIBLE = calamine.SheetVisibleEnum.Visible
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})([0-9]{1,7})"[^>/]*>')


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

    def rows(self) -> Iterator[Row]:
        """Those that are not blank."""
        return _rows(*self._sheet)


Merges = list[tuple[tuple[int, int], tuple[int, int]]]


def _sheet(book: calamine.CalamineWorkbook, title: str) -> tuple[calamine.CalamineSheet, Merges]:
    try:
        sheet = book.get_sheet_by_name(title, load_merged_cells=True)
        return sheet, sheet.merged_cell_ranges
    except calamine.MergedCellsNotSupported:
        return book.get_sheet_by_name(title, load_merged_cells=False), []


def _rows(sheet: calamine.CalamineSheet, merges: Merges) -> Iterator[Row]:
    """A cell that is merged down a column stands for each of its rows."""
    if sheet.start is None:
        return
    lasts = {first: last[0] for first, last in merges if last[0] > first[0]}
    carried: dict[int, tuple[int, str]] = {}  # by column: the last row, and the text
    for row, values in enumerate(sheet.iter_rows()):  # from row 0, but from the first used column
        cells = [_as_shown(value) for value in values]
        is_filled = bool("".join(cells).strip())
        for i, cell in enumerate(cells if lasts else ()):
            if (row, i + sheet.start[1]) in lasts:
                carried[i] = lasts[row, i + sheet.start[1]], cell
            elif i in carried and row <= carried[i][0]:
                cells[i] = carried[i][1]
        if is_filled:
            yield Row(row + 1, cells)


def _as_shown(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime.timedelta):
        seconds = round(value.total_seconds(), 3)
        minutes, rest = divmod(abs(seconds), 60)
        clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{rest:06.3f}".removesuffix(".000")
        return "-" * (seconds < 0) + clock
    return str(value).replace("\x00", "")


def _check_size(content: bytes, name: str) -> None:
    """Calamine makes room for a sheet's whole rectangle, and aborts the process if it cannot."""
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


def _promise(
    sheet: calamine.CalamineSheet, merges: Merges, expected: Collection[str]
) -> tuple[int, int]:
    """The likeliest sheet has the expected names in one row, and then the most cells."""
    wanted = set(map(name_key, expected))
    rows = itertools.islice(_rows(sheet, merges), HEAD_ROWS if wanted else 0)
    named = max((len(wanted.intersection(map(name_key, row.cells))) for row in rows), default=0)
    return named, sheet.height * sheet.width
