"""Writing a table back, with more columns, so that no cell can run as a spreadsheet formula."""

import codecs
from collections.abc import Mapping

import polars as pl

from glassnet.data.tables.table import Table, unique_names

_FORMULA = r"^(\s*[-+=@＝＋－＠]|[\t\r])"  # noqa: RUF001
_HARMLESS = r"^\s*([-+]\p{Sc}?[0-9.,' ]*([eE][-+]?[0-9]+)? ?[%\p{Sc}]?|-+)$"


def to_csv(table: Table, added: Mapping[str, pl.Series], separator: str | None = None) -> bytes:
    """A table with decimal commas keeps them, and has semicolons unless it came with commas."""
    has_commas = table.decimal == ","
    separator = separator or (";" if has_commas and table.separator != "," else ",")
    names = _as_text(pl.Series(unique_names([*table.names, *added]))).to_list()
    pieces, start = [], 0
    for chunk in table.chunks():
        columns = [*chunk, *(cells.slice(start, chunk.height) for cells in added.values())]
        frame = pl.DataFrame([_as_text(cells).rename(str(i)) for i, cells in enumerate(columns)])
        if not start:
            header = pl.DataFrame([names], orient="row")
            pieces.append(header.write_csv(separator=separator, include_header=False).encode())
        text = frame.write_csv(separator=separator, include_header=False, decimal_comma=has_commas)
        pieces.append(text.encode())
        start += chunk.height
    # Without this mark, Excel garbles every accent.
    mark = b"" if all(piece.isascii() for piece in pieces) else codecs.BOM_UTF8
    return b"".join([mark, *pieces])


def _as_text(cells: pl.Series) -> pl.Series:
    """An apostrophe goes before anything that could be a formula. Signed numbers cannot be."""
    if cells.dtype != pl.String:
        return cells
    is_risky = (cells.str.contains(_FORMULA) & ~cells.str.contains(_HARMLESS)).fill_null(False)
    return ("'" + cells).zip_with(is_risky, cells).replace("", None)
