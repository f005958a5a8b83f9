"""The Piet commands that the compiler writes for each Brainfuck command.

Between commands the stack holds, from the top: the current cell; the stack's own height; the cells
to the right, nearest first; a seam, which is -1; and the cells to the left, nearest last. So the
tape is a ring that `roll` turns, and it gains a cell whenever the seam comes round.

No value that is divided is negative, and no roll is too deep: interpreters differ over those.
"""

from dataclasses import dataclass
from typing import TypeAlias

from glassnet.piet.commands import Command


@dataclass(frozen=True)
class Label:
    """A place to jump to. It is known within one pattern, or within a matching `[` and `]`."""

    name: str


@dataclass(frozen=True)
class GoTo:
    label: str


@dataclass(frozen=True)
class Fork:
    """A `pointer` or `switch`, with the label for each outcome, or None for straight on.

    The commands before it must rule out every other outcome, since those are not looked at.
    """

    command: Command
    ways: dict[int, str | None]


# A plain int is pushed. A Command is an int too, so test for that first.
Piece: TypeAlias = Command | int | Label | GoTo | Fork
Pattern: TypeAlias = tuple[Piece, ...]

# Jumps nest like brackets. Each is a POINTER, taken on 1 and not on 0.
SKIP, SKIPPED = Fork(Command.POINTER, {0: None, 1: "skipped"}), Label("skipped")  # forwards
AGAIN, REPEAT = Label("again"), Fork(Command.POINTER, {0: None, 1: "again"})  # backwards

_SWAP = (2, 1, Command.ROLL)
_ZERO = (1, Command.NOT)
_MINUS_ONE = (1, 2, Command.SUBTRACT)
_256 = (4, Command.DUPLICATE, Command.MULTIPLY, Command.DUPLICATE, Command.MULTIPLY)
_BURY_CELL = (*_SWAP, Command.DUPLICATE, 3, 1, Command.ROLL, 1, Command.ROLL)
_DIG_UP_CELL = (*_SWAP, Command.DUPLICATE, *_MINUS_ONE, Command.ROLL)
_NEW_CELL = (1, Command.ADD, *_ZERO)  # with the height on top


def _if_minus_one(*body: Piece) -> Pattern:
    test = (Command.DUPLICATE, 1, Command.ADD, Command.NOT, Command.NOT)
    # The NOOP keeps the block that branches to one codel, whatever the body pushes first.
    return (*test, SKIP, Command.NOOP, *body, SKIPPED)


PRELUDE: Pattern = (*_MINUS_ONE, 3, *_ZERO)

TEMPLATES: dict[str, Pattern] = {
    "+": (1, Command.ADD, *_256, Command.MOD),
    "-": (1, Command.SUBTRACT, *_256, Command.ADD, *_256, Command.MOD),
    ">": (*_BURY_CELL, *_SWAP, *_if_minus_one(*_SWAP, *_NEW_CELL)),
    "<": (*_DIG_UP_CELL, *_if_minus_one(*_BURY_CELL, *_NEW_CELL)),
    ".": (Command.DUPLICATE, Command.OUT_CHAR),
    # At the end of input IN_CHAR is ignored, which leaves the -1 on top.
    ",": (Command.POP, *_MINUS_ONE, Command.IN_CHAR, *_if_minus_one(*_ZERO), *_SWAP, Command.POP),
    "[": (Command.DUPLICATE, Command.NOT, SKIP, AGAIN),
    "]": (Command.DUPLICATE, Command.NOT, Command.NOT, REPEAT, SKIPPED),
}
