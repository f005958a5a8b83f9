"""A table of cells, as they were written. Nothing here knows what they mean."""

import difflib
import tempfile
import weakref
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import polars as pl

from glassnet.data.tables.spelling import name_key, tidy
from glassnet.errors import GlassnetError
from glassnet.nn import Array
from glassnet.wording import listed, quoted

DecimalMark = Literal[".", ","]


class Parked:
    """Rows kept in a scratch file, since as text they take several times their numbers' room."""

    def __init__(self, rows: pl.DataFrame) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        rows.write_parquet(self._file, compression="lz4", statistics=False)

    def select(self, names: Sequence[str]) -> pl.DataFrame:
        self._file.seek(0)
        return pl.read_parquet(self._file, columns=list(names))


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    names: tuple[str, ...]
    # Runs of rows, whose columns are named "0", "1" and so on. A file's cells are all text.
    parts: Sequence[pl.DataFrame | Parked]
    lines: Array  # where the user would find each row
    line_word: str = "row"
    has_header: bool = True
    decimal: DecimalMark | None = "."  # None if nothing in the table shows which it is
    separator: str = ""  # between the cells, if they came from text
    day_first: bool | None = None  # set only by the user
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.lines)

    def column(self, position: int) -> pl.Series:
        return pl.concat(list(self.chunks([position]))).to_series()

    def chunks(self, positions: Iterable[int] | None = None) -> Iterator[pl.DataFrame]:
        """Some columns, or all, a run of rows at a time."""
        names = [str(i) for i in (range(len(self.names)) if positions is None else positions)]
        for part in self.parts:
            yield part.select(names) if isinstance(part, Parked) else part[names]

    def preview(self, count: int) -> list[list[str]]:
        rows = next(self.chunks()).head(count).rows()
        return [["" if cell is None else str(cell) for cell in row] for row in rows]

    def place(self, row: int, position: int) -> str:
        column = f"column {quoted(self.names[position]) if self.has_header else position + 1}"
        return f"{self.name}, {self.line_word} {self.lines[row]}, {column}"

    def find(self, name: str) -> int | None:
        """The position of the column with this name, or else with this name spelled otherwise."""
        if name in self._positions:
            return self._positions[name]
        alike = self._alike.get(name_key(name), [])
        return alike[0] if len(alike) == 1 else None

    def choose(self, name: str) -> int:
        """The position of the column that a user named, or numbered from 1."""
        position, number = self.find(name), name.strip()
        if position is not None:
            return position
        if number.isdecimal() and len(number) < 10 and 1 <= int(number) <= len(self.names):
            return int(number) - 1
        if not self.has_header:
            raise GlassnetError(
                f"{self.name} has no header, so it has no column {quoted(name)}."
                f" Give the column's position, from 1 to {len(self.names)}."
            )
        raise GlassnetError(
            f"{self.name} has no column {quoted(name)}.{self.suggestion(name)}"
            f" Its columns are: {listed(self.names, 30)}."
        )

    def suggestion(self, name: str, taken: Iterable[int | None] = ()) -> str:
        """A sentence that offers the nearest name, if there is a near one."""
        skipped, wanted = set(taken), name_key(name)
        names = {name_key(n): n for i, n in enumerate(self.names) if i not in skipped}
        near = difflib.get_close_matches(wanted, names, 1) or [k for k in names if wanted in k]
        return f" Did you mean {quoted(names[near[0]])}?" if near and wanted else ""

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.names)}

    @cached_property
    def _alike(self) -> dict[str, list[int]]:
        alike: dict[str, list[int]] = {}
        for position, name in enumerate(self.names):
            alike.setdefault(name_key(name), []).append(position)
        return alike


def unique_names(cells: Sequence[str]) -> tuple[str, ...]:
    """A name for each column: a blank one is "column 3", and a second "size" is "size (2)"."""
    names: dict[str, None] = {}
    uses: Counter[str] = Counter()
    for number, cell in enumerate(cells, 1):
        name = stem = tidy(cell) or f"column {number}"
        while name in names:
            uses[stem] += 1
            name = f"{stem} ({uses[stem] + 1})"
        names[name] = None
    return tuple(names)
