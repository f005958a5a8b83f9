"""A table of cells, as they were written. Nothing here knows what they mean."""

import difflib
import itertools
import tempfile
import weakref
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glassnet.data.notation import DateOrder, DecimalMark
from glassnet.data.tables.cells.spelling import name_key, tidy
from glassnet.errors import GlassnetError
from glassnet.nn import Array
from glassnet.wording import listed, quoted

# A file's cells are all text. A frame's column may also be numbers, booleans or datetime64.
Series = list[str] | Array

_BYTES_IN_MEMORY = 30_000_000
JOIN = "\x00"  # readers drop this from the cells


class CellError(Exception):
    """Which of a column's distinct texts cannot be read, and then the parts of a message."""


class TextStore:
    """A file's cells, in runs of rows. Much text takes more room than its numbers, and so waits
    in a scratch file."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._runs: list[tuple[int, Array]] = []  # its rows, and where each column starts

    def append(self, rows: Sequence[Sequence[str]]) -> None:
        starts = [self._file.seek(0, 2)]
        try:
            for cells in zip(*rows, strict=True):
                starts.append(starts[-1] + self._file.write(JOIN.join(cells).encode()))
            self._file.flush()
        except OSError as error:
            raise GlassnetError(
                f"A table this large waits in the temporary folder, which failed: {error.strerror}."
                " Make room there, or name another folder in TMPDIR."
            ) from error
        self._runs.append((len(rows), np.array(starts, np.int64)))

    def runs(self, positions: Sequence[int]) -> Iterator[list[Series]]:
        for run in self._runs:
            yield [self._read(run, i).decode().split(JOIN) for i in positions]

    def joined(self, position: int) -> bytes:
        return JOIN.encode().join(self._read(run, position) for run in self._runs)

    def _read(self, run: tuple[int, Array], position: int) -> bytes:
        rows, starts = run
        if position + 1 >= len(starts):  # a log that gained a column has no earlier cells in it
            return JOIN.encode() * (rows - 1)
        start, end = starts[position : position + 2].tolist()
        self._file.seek(start)
        return self._file.read(end - start)


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    names: tuple[str, ...]
    cells: TextStore | Sequence[Series]
    lines: Array  # where the user would find each row
    line_word: str = "row"
    has_header: bool = True
    header_is_guess: bool = False  # it was taken for one only because none of its cells recurs
    decimal: DecimalMark | None = None  # the mark that its first rows show, if they do
    separator: str = ""  # between the cells, if they came from text
    given_decimal: DecimalMark | None = None  # by the user, or by a workbook
    given_dates: DateOrder | None = None
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def usual_decimal(self) -> DecimalMark | None:
        """Tabs and semicolons are also written where 1.234 is over a thousand."""
        return "." if self.separator in ("", ",", " ") else None

    def column(self, position: int) -> Series:
        if isinstance(self.cells, TextStore):
            return self.cells.joined(position).decode().split(JOIN)
        return self.cells[position]

    def joined(self, position: int) -> bytes | None:
        """A column of text in one piece, which is quicker to read as numbers."""
        if isinstance(self.cells, TextStore):
            return self.cells.joined(position)
        cells = self.cells[position]
        return JOIN.join(cells).encode(errors="replace") if isinstance(cells, list) else None

    def runs(self, positions: Sequence[int] | None = None) -> Iterator[list[Series]]:
        """Some columns, or all, a run of rows at a time."""
        positions = range(len(self.names)) if positions is None else positions
        if isinstance(self.cells, TextStore):
            return self.cells.runs(positions)
        return iter([[self.cells[i] for i in positions]])

    def place(self, row: int, position: int) -> str:
        column = f"column {quoted(self.names[position]) if self.has_header else position + 1}"
        return f"{self.name}, {self.line_word} {self.lines[row]}, {column}"

    def find(self, name: str) -> int | None:
        """The position of the column with this name, or else with this name spelled otherwise."""
        if name in self._positions:
            return self._positions[name]
        alike = self._alike.get(name_key(name), [])
        return alike[0] if len(alike) == 1 else None

    def rivals(self, position: int) -> list[int]:
        """The later columns that the file gives the same name, and that hold other cells."""
        names = (f"{self.names[position]} ({number})" for number in itertools.count(2))
        namesakes = [self._positions[n] for n in itertools.takewhile(self._positions.get, names)]
        cells = as_texts(self.column(position)) if namesakes else []
        return [i for i in namesakes if as_texts(self.column(i)) != cells]

    def choose(self, name: str) -> int:
        """The position of the column that a user named, or numbered from 1."""
        position, number = self.find(name), name.strip()
        if position is not None:
            if rivals := self.rivals(position):
                places = " or ".join(str(i + 1) for i in (position, *rivals))
                raise GlassnetError(
                    f"{self.name} has more than one column named {quoted(name)}. Say which, by its"
                    f" position: {places}."
                )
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

    def choose_all(self, texts: Sequence[str] | None) -> list[int]:
        """Commas part names, unless a whole text is one column's name."""
        texts = [texts] if isinstance(texts, str) else texts or []
        lists = ([text] if self.find(text) is not None else text.split(",") for text in texts)
        return [*dict.fromkeys(self.choose(n) for names in lists for n in names if n.strip())]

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


def as_texts(cells: Series) -> list[str]:
    if isinstance(cells, list):
        return cells
    texts: list[str] = np.where(cells == cells, cells.astype(str), "").tolist()
    return texts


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
