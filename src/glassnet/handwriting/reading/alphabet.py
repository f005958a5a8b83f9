"""The symbols that the line reader knows. In its output, 0 is CTC's blank and these follow."""

import string

DIGITS = string.digits
# A raised dot may be a decimal point or a times sign, which only the rest of its line can tell.
RAISED_DOT = "·"
SIGNS = f".,{RAISED_DOT}-+x/:=()%"
SCRIBBLE = "#"  # a tick, a crossing out, or any other mark that is meant and is no figure
# Letters are learned only to be left out. Case is ignored, and x is among the signs.
LETTERS = string.ascii_lowercase.replace("x", "") + SCRIBBLE
SYMBOLS = DIGITS + SIGNS + " " + LETTERS

_SAME = str.maketrans("*×÷&", f"xx/{SCRIBBLE}")  # noqa: RUF001


def labels_of(text: str) -> list[int]:
    return [SYMBOLS.index(symbol) + 1 for symbol in text.lower().translate(_SAME)]
