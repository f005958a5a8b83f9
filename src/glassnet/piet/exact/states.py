"""What the compiler hands to the machine: a list of states, of which the first is the start."""

from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from glassnet.piet.commands import Command


class FixedRoll(NamedTuple):
    depth: int
    turns: int


class Stop(Enum):
    HALT = auto()
    OVERFLOW = auto()


Routine: TypeAlias = Command | FixedRoll | Stop
"""Work that has to be done at run time. Its code is written once, however often it is used."""


class Step(NamedTuple):
    """Print the text, push the constants, run the routine, and go on."""

    text: bytes
    pushes: tuple[int, ...]
    routine: Routine
    following: int = 0


class Branch(NamedTuple):
    """Go to the state for the way that the last `pointer` or `switch` chose."""

    targets: dict[int, int]


State: TypeAlias = Step | Branch
