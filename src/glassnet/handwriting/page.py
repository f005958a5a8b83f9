"""What was read on a page: its rows of cells, and the same as lines and as digits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from glassnet.nn import Array
from glassnet.wording import listed

if TYPE_CHECKING:
    from PIL import Image

Box = tuple[int, int, int, int]  # left, top, right, bottom, in the upright picture's pixels

SURE = 0.9  # a reading with less confidence is marked as unsure
_TURNS = {90: "a quarter clockwise", 180: "upside down", 270: "a quarter anticlockwise"}


@dataclass(frozen=True, eq=False)
class Digit:
    """A digit, or in a cell's `symbols`, also a sign."""

    text: str
    confidence: float
    box: Box
    page: int = 0

    @property
    def is_unsure(self) -> bool:
        return self.confidence < SURE

    def __str__(self) -> str:
        return f"{self.text}?" if self.is_unsure else self.text


@dataclass(frozen=True, eq=False)
class Cell:
    symbols: tuple[Digit, ...] = ()
    confidence: float = 1.0
    box: Box | None = None  # None if nothing is written in it
    page: int = 0

    @property
    def text(self) -> str:
        return "".join(symbol.text for symbol in self.symbols)

    @property
    def is_word(self) -> bool:
        return self.box is not None and not self.symbols

    @property
    def is_unsure(self) -> bool:
        return self.confidence < SURE

    def __str__(self) -> str:
        return f"{self.text}?" if self.is_unsure else self.text


@dataclass(frozen=True, eq=False)
class Page:
    pixels: Array
    cells: list[list[Cell]]  # row by row, with the empty ones in their places
    strips: Sequence[Array] = ()  # what the network saw, each (columns, height)
    turns: Sequence[int] = (0,)  # how far each page was turned clockwise to be read, in degrees
    is_cut_off: bool = False  # a line of writing, by the edge of the picture

    @classmethod
    def of(cls, pages: Sequence["Page"]) -> "Page":
        """The rows of several pages, one after the other, with the picture of the first."""
        rows = [row for page in pages for row in page.cells]
        width = max(map(len, rows), default=0)
        rows = [row + [Cell(page=row[0].page)] * (width - len(row)) for row in rows]
        turns = [turn for page in pages for turn in page.turns]
        return cls(pages[0].pixels, rows, pages[0].strips, turns, any(p.is_cut_off for p in pages))

    @property
    def picture(self) -> "Image.Image":
        from PIL import Image

        return Image.fromarray(self.pixels)

    @property
    def rows(self) -> list[list[str]]:
        return [[cell.text for cell in row] for row in self.cells]

    @property
    def lines(self) -> list[str]:
        return [" ".join(cell.text for cell in line) for line in self._written]

    @property
    def marked_lines(self) -> list[str]:
        """With a ? after each unsure symbol."""
        return [
            " ".join("".join(map(str, cell.symbols)) for cell in line) for line in self._written
        ]

    @property
    def digits(self) -> list[list[Digit]]:
        return [
            [symbol for cell in line for symbol in cell.symbols if symbol.text.isdigit()]
            for line in self._written
        ]

    @property
    def notes(self) -> tuple[str, ...]:
        which = "Page {} was turned {}." if self.turns[1:] else "The picture was turned {1}."
        notes = [which.format(i, _TURNS[turn]) for i, turn in enumerate(self.turns, 1) if turn]
        if self.is_cut_off:
            notes.append("The edge of the picture cuts through some writing, which is left out.")
        if words := self.names_of_cells(lambda cell: cell.is_word):
            notes.append(f"Words are left out, so these cells are empty: {listed(words)}.")
        return tuple(notes)

    def names_of_cells(self, is_wanted: Callable[[Cell], bool]) -> list[str]:
        return [
            place_name(row, column)
            for row, cells in enumerate(self.cells)
            for column, cell in enumerate(cells)
            if is_wanted(cell)
        ]

    def without_pictures(self) -> "Page":
        """For keeping many."""
        return replace(self, pixels=self.pixels[:1, :1].copy(), strips=())

    def as_json(self) -> dict[str, Any]:
        digits = [
            {"digit": digit.text, "line": number, **_details(digit)}
            for number, line in enumerate(self.digits)
            for digit in line
        ]
        cells = [
            {"text": cell.text, "row": row, "column": column, "word": cell.is_word} | _details(cell)
            for row, cells in enumerate(self.cells)
            for column, cell in enumerate(cells)
            if cell.box
        ]
        return {
            "lines": self.lines,
            "digits": digits,
            "rows": self.rows,
            "cells": cells,
            "turns": list(self.turns),
            "notes": list(self.notes),
        }

    @property
    def _written(self) -> list[list[Cell]]:
        return [line for row in self.cells if (line := [cell for cell in row if cell.symbols])]


def place_name(row: int, column: int) -> str:
    """As a spreadsheet has it, such as B7."""
    letters = ""
    while column >= 0:
        letters, column = chr(ord("A") + column % 26) + letters, column // 26 - 1
    return f"{letters}{row + 1}"


def _details(reading: Digit | Cell) -> dict[str, Any]:
    return {
        "page": reading.page,
        "box": reading.box,
        "confidence": round(reading.confidence, 4),
        "unsure": reading.is_unsure,
    }
