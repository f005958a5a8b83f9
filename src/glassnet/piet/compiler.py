"""Brainfuck to Piet: the commands go along one row, and jumps go through white lanes below it.

    S    |      |              |          marks, if asked for
    S                                 E
    S.cccccccP.cccccccccccccP.c.cccc.E    the code; P is a POINTER and . is white
             . .            . .       E
             . T............T T           a jump backwards
            TTT...............T           a jump forwards
                              T

The program never turns while it is in white, because interpreters differ there. It turns in the
coloured blocks T, which black hems in on all sides but the way on.
"""

from typing import NamedTuple

import numpy as np

from glassnet.data.codels import BLACK, WHITE, Codels, check_size
from glassnet.piet.brainfuck.parser import parse
from glassnet.piet.commands import Command, colour_after
from glassnet.piet.templates import AGAIN, PRELUDE, SKIP, SKIPPED, TEMPLATES, Fork, Pattern, Piece

CODE_ROW = 3
_MARK_ROWS = slice(0, CODE_ROW - 1)  # a black row keeps marks out of the program's way
_FIRST_COLOUR, _TURN_COLOUR = 1, 13  # red and blue


class Compiled(NamedTuple):
    codels: Codels
    starts: list[int]  # the column where each Brainfuck command begins


class _Lane(NamedTuple):
    left: int
    right: int
    row: int
    forwards: bool


def compile_brainfuck(source: str, marked: bool = False) -> Compiled:
    """A picture that behaves as `source` does, with 8-bit cells and 0 at the end of input."""
    layout = _Layout()
    layout.write(PRELUDE)
    starts = []
    for character in parse(source):
        starts.append(layout.column)
        layout.write(TEMPLATES[character])
    codels = layout.paint()
    if marked:
        codels[_MARK_ROWS, starts] = WHITE
    return Compiled(codels, starts)


class _Layout:
    def __init__(self) -> None:
        self.code = bytearray([_FIRST_COLOUR, WHITE, _FIRST_COLOUR])
        self.lanes: list[_Lane] = []
        self.open_columns: list[int] = []  # left ends of the lanes that have no right end yet
        self.lowest = [CODE_ROW + 1]  # the lowest row in use overall, and within each open lane

    @property
    def column(self) -> int:
        return len(self.code) - 1

    def write(self, steps: Pattern) -> None:
        for step in steps:
            if isinstance(step, Command):
                self._command(step)
            elif not isinstance(step, int):
                self._jump(step)
            else:
                self.code += self.code[-1:] * (step - 1)
                self._command(Command.PUSH)
        check_size(len(self.code), max(self.lowest[0], self.lowest[-1]), "This program's picture")

    def paint(self) -> Codels:
        width, height = len(self.code) + 2, self.lowest[0] + 1
        check_size(width, height, "This program's picture")
        codels = np.full((height, width), BLACK, dtype=np.uint8)
        codels[:CODE_ROW, 0] = _FIRST_COLOUR
        codels[CODE_ROW, :-1] = [*self.code, WHITE]
        codels[CODE_ROW - 1 : CODE_ROW + 2, -1] = _FIRST_COLOUR  # no way out: the program halts
        for left, right, row, forwards in self.lanes:
            codels[CODE_ROW + 1 : row, [left, right]] = WHITE
            codels[row, left:right] = WHITE
            # A single codel turns the program clockwise. A bar that is entered in the middle
            # has no way back, and so turns it three times.
            reach = 1 if forwards else 0
            codels[row, left - reach : left + reach + 1] = _TURN_COLOUR
            codels[row - reach : row + reach + 1, right] = _TURN_COLOUR
        return codels

    def _command(self, command: Command) -> None:
        colour = colour_after(self.code[-1], command)
        self.code.extend([WHITE, colour] if command is Command.NOOP else [colour])

    def _jump(self, jump: Piece) -> None:
        self._command(jump.command if isinstance(jump, Fork) else Command.NOOP)
        if jump is SKIP or jump is AGAIN:
            self.open_columns.append(self.column)
            self.lowest.append(CODE_ROW + 1)
        else:
            self._close_lane(forwards=jump is SKIPPED)

    def _close_lane(self, forwards: bool) -> None:
        """A lane passes under all the lanes within it, so no two cross."""
        row = self.lowest.pop() + 2
        self.lanes.append(_Lane(self.open_columns.pop(), self.column, row, forwards))
        self.lowest[-1] = max(self.lowest[-1], row + 1 if forwards else row)
