"""The Piet commands that each known compiler writes for each Brainfuck command."""

from typing import Literal, NamedTuple, TypeAlias

from glassnet.piet.commands import Command
from glassnet.piet.templates import PRELUDE, TEMPLATES, Fork, GoTo, Label, Pattern

CompilerName: TypeAlias = Literal["glassnet", "bf2piet.rb"]


class Dialect(NamedTuple):
    name: CompilerName
    prelude: Pattern
    patterns: dict[str, Pattern]


def _without_slides(pattern: Pattern) -> Pattern:
    return tuple(piece for piece in pattern if piece is not Command.NOOP)


GLASSNET = Dialect("glassnet", PRELUDE, {c: _without_slides(p) for c, p in TEMPLATES.items()})

# These were read from the command graphs of pictures that bf2piet.rb made. Its stack holds, from
# the top: the current cell, its place, the length of the tape, and the other cells.
_ZERO = (1, 1, Command.SUBTRACT)
_MINUS_ONE = (1, 2, Command.SUBTRACT)
_SWAP = (2, *_MINUS_ONE, Command.ROLL)
_SWAP_AND_COPY = (*_SWAP, Command.DUPLICATE, 3, 1, Command.ROLL)
_PUT_CELL_BACK = (*_SWAP_AND_COPY, 1, Command.ROLL)
_FETCH_CELL = (Command.DUPLICATE, *_MINUS_ONE, Command.ROLL)
_SQUARE = (Command.DUPLICATE, Command.DUPLICATE, Command.MULTIPLY)


def _switch(if_zero: Pattern, if_one: Pattern) -> Pattern:
    fork = Fork(Command.SWITCH, {0: None, 1: "one"})
    return (fork, *if_zero, GoTo("either"), Label("one"), *if_one, Label("either"))


BF2PIET = Dialect(
    "bf2piet.rb",
    (3, 3, *_ZERO),
    {
        "+": (1, Command.ADD),
        "-": (1, Command.SUBTRACT),
        ">": (
            *(*_PUT_CELL_BACK, *_SWAP_AND_COPY, *_SWAP_AND_COPY, Command.GREATER),
            *_switch(
                if_zero=(Command.POP, 1, Command.ADD, Command.DUPLICATE, *_ZERO),
                if_one=(1, Command.ADD, *_FETCH_CELL),
            ),
        ),
        "<": (*_PUT_CELL_BACK, 1, Command.SUBTRACT, *_FETCH_CELL),
        ".": (Command.DUPLICATE, Command.OUT_CHAR),
        ",": (
            *(Command.POP, 1, *_MINUS_ONE, Command.IN_CHAR),
            *(Command.DUPLICATE, *_MINUS_ONE, Command.GREATER),
            *_switch(if_zero=(Command.ADD,), if_one=(Command.ADD, Command.ADD)),
        ),
        "[": (
            *(Label("again"), *_SQUARE, *_ZERO, Command.GREATER, Command.NOT),
            Fork(Command.SWITCH, {0: None, 1: "skipped"}),
        ),
        "]": (2, Fork(Command.POINTER, {2: "again"}), Label("skipped")),
    },
)
