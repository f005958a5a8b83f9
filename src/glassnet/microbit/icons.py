"""The pictures that MicroPython has built in, such as Image.SAD, and which one a class gets."""

import itertools
import re
from collections.abc import Sequence
from pathlib import Path

_LINES = Path(__file__).with_suffix(".txt").read_text(encoding="ascii").splitlines()
PICTURES = dict(line.split() for line in _LINES)  # from SAD to 00000:09090:00000:09990:90009

# As CreateAI and MakeCode name them, from the easiest to tell apart.
ICONS = (
    *("Heart", "Yes", "Square", "Duck", "House", "Target", "Sword", "Tortoise", "StickFigure"),
    *("Ghost", "Giraffe", "Umbrella", "Cow", "EighthNote", "Pitchfork", "Happy", "Sad", "No"),
    *("Triangle", "Diamond", "Chessboard", "Butterfly", "Rabbit", "Snake", "Skull", "Scissors"),
    *("TShirt", "Rollerskate", "Asleep", "Confused", "Angry", "Surprised", "Silly", "Fabulous"),
    *("Meh", "QuarterNote", "LeftTriangle", "SmallHeart", "SmallDiamond", "SmallSquare"),
)
_NOTES = {"QuarterNote": "MUSIC_CROTCHET", "EighthNote": "MUSIC_QUAVER"}


def picture_of(icon: str) -> str:
    return PICTURES[_NOTES.get(icon) or re.sub(r"(Small|Left)(.+)", r"\2_\1", icon).upper()]


def filled_in(icons: Sequence[str]) -> list[str]:
    """Each class keeps its icon. One that has none gets the first that is free."""
    free = itertools.chain((icon for icon in ICONS if icon not in icons), itertools.cycle(ICONS))
    return [icon if icon in ICONS else next(free) for icon in icons]
