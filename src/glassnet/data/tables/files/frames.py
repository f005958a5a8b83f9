"""A Table from what a Python program holds: a frame, a dict, a list of rows or an array."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import IO, Any

import numpy as np

from glassnet.data.tables.table import Series, Table, unique_names
from glassnet.errors import GlassnetError
from glassnet.nn import Array


def as_table(raw: Any, name: str = "The input") -> Table:
    if isinstance(raw, Table):
        return raw
    names, columns = _columns(raw.collect() if hasattr(raw, "collect") else raw)
    series = [_series(cells) for cells in columns]
    lengths = {len(cells) for cells in series}
    if len(lengths) != 1:
        problem = "has columns of different lengths" if series else "is empty"
        raise GlassnetError(f"{name} {problem}.")
    # pandas numbers the columns that have no names.
    has_header = bool(names) and names != list(range(len(series)))
    cells = [str(cell) for cell in names] if has_header else [""] * len(series)
    lines = np.arange(1, lengths.pop() + 1)
    return Table(name, unique_names(cells), series, lines, has_header=has_header)


def read_parquet(stream: IO[bytes], name: str, most_cells: int) -> Table:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        raise GlassnetError(
            f'{name} is Parquet, which needs: pip install "glassnet[parquet]". Or save it as CSV.'
        ) from None
    try:
        file = parquet.ParquetFile(stream)
        if file.metadata.num_rows * file.metadata.num_columns > most_cells:
            raise GlassnetError(f"{name} is past the limit of {most_cells:,} cells.")
        frame = file.read()
    except (ArrowException, OSError) as error:
        raise GlassnetError(f"{name} is damaged or cut short ({error}). Get it again.") from error
    columns = zip(unique_names(frame.column_names), frame.columns, strict=True)
    return as_table({title: cells.to_numpy() for title, cells in columns}, name)


def _columns(raw: Any) -> tuple[list[Any], Sequence[Any]]:
    """The column names, if there are any, and each column's cells."""
    if hasattr(raw, "get_columns"):  # Polars
        return raw.columns, raw.get_columns()
    if isinstance(raw, np.ndarray) and raw.dtype.names:
        return list(raw.dtype.names), [np.atleast_1d(raw[name]) for name in raw.dtype.names]
    if hasattr(raw, "items"):  # a dict, or a pandas frame or row
        pairs = list(raw.items())
        return [name for name, _ in pairs], [c if _is_many(c) else [c] for _, c in pairs]
    if not _is_many(raw):
        raise GlassnetError(
            f"A table model takes a frame, a dict, a list of rows or an array, not {raw!r:.40}."
        )
    if isinstance(raw, np.ndarray) and raw.ndim == 2:
        return [], list(raw.T)
    rows = list(raw)
    if rows and all(isinstance(row, Mapping) for row in rows):
        names = list(dict.fromkeys(name for row in rows for name in row))
        return names, [[row.get(name) for row in rows] for name in names]
    if not any(map(_is_many, rows)):
        rows = [rows]
    for number, row in enumerate(rows, 1):
        if not _is_many(row) or len(row) != len(rows[0]):
            raise GlassnetError(f"Row {number:,} of the input is not as long as the first.")
    return [], list(zip(*rows, strict=True))


def _series(cells: Any) -> Series:
    """One column as numbers, dates, booleans or text."""
    if hasattr(cells, "dtype") and (array := np.asarray(cells)).ndim == 1:
        if array.dtype.kind in "biufM":
            return array
        if array.dtype.kind == "m":  # durations, in hours, as 2:30:00 in a file is 2.5
            hours: Array = array / np.timedelta64(1, "h")
            return hours
    values = list(cells)
    if any(map(_is_many, values)):
        raise GlassnetError("A cell of the input holds several values. Give one row of cells each.")
    known = [value for value in values if value is not None]
    are_real = all(isinstance(value, Real) and not isinstance(value, bool) for value in known)
    if are_real and not any(isinstance(value, int) and abs(value) > 2**53 for value in known):
        if len(known) == len(values) and all(isinstance(value, int) for value in known):
            return np.array(values, np.int64)
        return np.array(values, np.float64)
    return [_text(value) for value in values]


def _text(value: object) -> str:
    if isinstance(value, datetime.date):
        return value.isoformat()
    return "" if value is None else str(value).replace("\x00", "")


def _is_many(value: object) -> bool:
    is_scalar = isinstance(value, str | bytes) or getattr(value, "ndim", 1) == 0
    return isinstance(value, Iterable) and not is_scalar
