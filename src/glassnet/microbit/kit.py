"""A kit is everything that one team needs: the files for each board, and facts for its sheet."""

from dataclasses import dataclass
from typing import Literal

from glassnet.model import Model

Mode = Literal["neurons", "single"]
Files = dict[str, bytes]


@dataclass(frozen=True)
class Kit:
    program: str  # "neurons", "switches", "own", "logger", or a name that the kind of input gives
    boards: dict[str, Files]  # by name, from the first input to the last output
    model: Model | None = None  # the logger has none
    learns: bool = False
    team: int | None = None
    channel: int | None = None  # None if the radio is not used
    notes: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()  # how to use a single board
    icons: tuple[str, ...] = ()  # one for each class, if the board shows them


def short_name(board: str) -> str:
    """What a board calls itself on its LEDs: in0, h0-1 or out0."""
    for long, short in (("input-", "in"), ("hidden-", "h"), ("output-", "out")):
        board = board.replace(long, short)
    return board
