"""Writes Brainfuck in terms of cells, loops and switches, and keeps track of the pointer.

A cell is an offset from the origin of the current frame. The frame travels along the tape at run
time, but between two `shift_frame` calls every offset means one fixed cell.
"""

import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import isqrt

from glassnet.errors import GlassnetError
from glassnet.notes import Option
from glassnet.piet.brainfuck.parser import MAX_SOURCE_LENGTH

Cell = int
Case = Callable[[], None]


def nothing() -> None:
    """A case of a switch that needs no code."""


class Assembler:
    def __init__(self, flag: Cell, scratch: Sequence[Cell]) -> None:
        """`flag` and `scratch` are for the assembler to lend. They hold zero when not on loan."""
        self._flag = flag
        self._free = list(reversed(scratch))
        self._text = io.StringIO()
        self._pointer: Cell = 0

    def text(self) -> str:
        return self._text.getvalue()

    def emit(self, cell: Cell, commands: str) -> None:
        """Go to `cell`, and write commands that leave the pointer there."""
        distance, self._pointer = cell - self._pointer, cell
        self._text.write(">" * distance + "<" * -distance + commands)
        if self._text.tell() > MAX_SOURCE_LENGTH:
            raise GlassnetError(
                f"The translation would pass the limit of {MAX_SOURCE_LENGTH:,} characters. "
                "Try fewer ",
                Option("bits"),
                ".",
            )

    def shift_frame(self, distance: int) -> None:
        """From here on, cell 0 is the one that was called `distance`. Nothing moves."""
        self._pointer -= distance

    @contextmanager
    def scratch(self) -> Iterator[Cell]:
        """Borrow a cell that holds zero. It must hold zero again at the end."""
        cell = self._free.pop()
        yield cell
        self._free.append(cell)

    # Values

    def add(self, cell: Cell, amount: int = 1) -> None:
        if amount := _shortest(amount):
            self.emit(cell, "+" * amount + "-" * -amount)

    def set(self, cell: Cell, value: int) -> None:
        self.emit(cell, "[-]")
        self.add(cell, value)

    def move(self, source: Cell, *targets: Cell, times: int = 1) -> None:
        """Add `times` the value of `source` to each target, and leave zero in `source`."""
        with self.repeat(source):
            for target in targets:
                self.add(target, times)

    def copy(self, source: Cell, target: Cell, via: Cell, times: int = 1) -> None:
        """Like `move`, but `source` keeps its value. `via` must hold zero."""
        with self.repeat(source):
            self.add(via)
            self.add(target, times)
        self.move(via, source)

    def print(self, text: bytes) -> None:
        with self.scratch() as letter, self.scratch() as rounds:
            held = 0
            for byte in text:
                self._add_compactly(letter, byte - held, rounds)
                self.emit(letter, ".")
                held = byte
            if held:
                self.set(letter, 0)

    def _add_compactly(self, cell: Cell, amount: int, rounds: Cell) -> None:
        amount = _shortest(amount)
        factor = isqrt(abs(amount))
        if factor >= 4:
            self.add(rounds, factor)
            self.move(rounds, cell, times=amount // factor)
            amount %= factor
        self.add(cell, amount)

    # Control

    @contextmanager
    def loop(self, cell: Cell) -> Iterator[None]:
        """Run the body for as long as `cell` is not zero."""
        self.emit(cell, "[")
        yield
        self.emit(cell, "]")

    @contextmanager
    def repeat(self, count: Cell) -> Iterator[None]:
        """Run the body `count` times, counting the cell down to zero."""
        with self.loop(count):
            self.add(count, -1)
            yield

    @contextmanager
    def walk(self, cell: Cell, stride: int) -> Iterator[None]:
        """A loop that shifts the frame by `stride` after each turn."""
        with self.loop(cell):
            yield
            self.shift_frame(stride)

    def scan(self, cell: Cell, stride: int) -> None:
        """Shift the frame by `stride` until `cell` is zero."""
        with self.walk(cell, stride):
            pass

    @contextmanager
    def when(self, condition: Cell) -> Iterator[None]:
        """Run the body once if `condition` is not zero. The cell is cleared first."""
        with self.loop(condition):
            self.set(condition, 0)
            yield

    @contextmanager
    def unless(self, condition: Cell) -> Iterator[None]:
        """Run the body once if `condition` is zero. The cell is cleared first."""
        self.add(self._flag)
        with self.when(condition):
            self.add(self._flag, -1)
        with self.repeat(self._flag):
            yield

    def switch(self, cell: Cell, cases: Mapping[int, Case], otherwise: Case | None = None) -> None:
        """Clear `cell`, and run the case for the value that it held.

        Without `otherwise`, the value must be one of the cases. The code is a ladder of loops,
        which counts the cell down on the way in. On the way out, the first rung finds the flag
        still set:

            flag+ cell[- cell[- flag- CASE2 cell] flag[- CASE1] cell] flag[- CASE0]
        """
        values = sorted(cases)
        tested = values if otherwise else values[:-1]
        self.add(self._flag)
        counted = 0
        for value in tested:
            self.add(cell, counted - value)
            self.emit(cell, "[")
            counted = value
        self.set(cell, 0)
        self.add(self._flag, -1)
        (otherwise or cases[values[-1]])()
        for value in reversed(tested):
            self.emit(cell, "]")
            with self.repeat(self._flag):
                cases[value]()


def _shortest(amount: int) -> int:
    """Cells wrap, so 255 pluses are one minus."""
    return (amount + 128) % 256 - 128
