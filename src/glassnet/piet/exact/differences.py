"""Where a picture from bf2piet.rb departs from its source.

Its cells do not wrap. Output takes only their low byte, so that shows just when a loop tests a
cell that has reached a multiple of 256. And it has no cells to the left of the first.
"""

from collections import defaultdict

from glassnet.piet.brainfuck.parser import bracket_pairs

_MOST_STEPS = 200_000

_WILL = "The picture will behave differently from this source: "
_MAY = "The picture may behave differently from this source: "
_WILL_NOT_WRAP = (
    _WILL + "a loop relies on a cell wrapping round at 256, and bf2piet.rb's cells do not wrap."
)
_WILL_GO_LEFT = _WILL + "it moves left of the first cell, which corrupts bf2piet.rb's tape."
_MAY_NOT_WRAP = (
    _MAY + "bf2piet.rb's cells do not wrap, which matters if a loop relies on one going past 255 or"
    " below 0."
)
_MAY_GO_LEFT = _MAY + "moving left of the first cell corrupts bf2piet.rb's tape."


def bf2piet_differences(source: str) -> tuple[str, ...]:
    """Run the source with cells that do not wrap, for as long as input has no say in its path."""
    partners = dict(bracket_pairs(source))
    partners |= {end: start for start, end in partners.items()}
    tape: defaultdict[int, int | None] = defaultdict(int)  # None came from the input
    position = pointer = 0
    for _ in range(_MOST_STEPS + len(source)):
        if position == len(source):
            return ()
        command, cell = source[position], tape[pointer]
        if command in "<>":
            pointer += 1 if command == ">" else -1
            if pointer < 0:
                return (_WILL_GO_LEFT,)
        elif command == ",":
            tape[pointer] = None
        elif command in "+-" and cell is not None:
            tape[pointer] = cell + (1 if command == "+" else -1)
        elif command in "[]":
            if cell is None:
                break
            if cell and cell % 256 == 0:
                return (_WILL_NOT_WRAP,)
            if (cell == 0) == (command == "["):
                position = partners[position]
        position += 1
    risks = {_MAY_NOT_WRAP: "+" in source or "-" in source, _MAY_GO_LEFT: "<" in source}
    return tuple(sentence for sentence, possible in risks.items() if possible)
