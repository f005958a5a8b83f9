"""Where everything lies on the tape.

    floor slots | Piet's stack, a slot a value | control cells | registers | zeros
                                               ^ cell 0 of the frame

The control cells and registers are the head. It sits just past the top of the stack, and slides by
a slot at each push and pop. Numbers are a sign and decimal digits, a digit a cell, units first.
"""

from dataclasses import dataclass
from itertools import count, islice

from glassnet.piet.exact.machine.assembler import Cell

FLOOR_SLOTS = 6
"""Slots under the stack, so that looking this deep never goes left of the first cell."""

_SCRATCH_CELLS = 10
_TRACKS = 7  # four registers and three tracks of working room


@dataclass(frozen=True)
class Number:
    sign: Cell  # 1 if negative. Zero is never negative
    digits: range

    @property
    def cells(self) -> list[Cell]:
        return [self.sign, *self.digits]


@dataclass(frozen=True)
class Slot(Number):
    floor: Cell  # 1 in the slots under the stack, which hold no value
    chosen: Cell  # 1 while a roll includes this slot
    spare: Cell


class Layout:
    def __init__(self, bits: int, state_digits: int, reads_input: bool) -> None:
        self.largest: int = 2 ** (bits - 1) - 1
        self.length = len(str(self.largest + 1))  # digits in a slot
        self.width = self.length + 4  # cells in a slot

        cells = count()
        self.state = list(islice(cells, state_digits))[::-1]  # the units, most used, lie last
        self.flag = next(cells)
        self.routine = next(cells)
        self.operator = next(cells)
        self.next_state = list(islice(cells, state_digits))
        self.choice = next(cells)  # the way that the last pointer or switch chose
        self.scratch = list(islice(cells, _SCRATCH_CELLS))
        self.running = next(cells)
        self.stopping = next(cells)
        self.overflowed = next(cells)
        self.unread = next(cells)  # a byte of input that was looked at but not used
        self.input_ended = next(cells)
        self.input_cells = [self.unread, self.input_ended] if reads_input else []

        # Registers are interleaved, digit by digit, so that arithmetic makes only short moves.
        # They have one digit more than a slot: a result is checked for overflow afterwards.
        first = next(cells)
        self.a, self.b, self.c, self.d, temporary, difference, chain = (
            self._register(first + track) for track in range(_TRACKS)
        )
        self.temporary = temporary.digits
        self.difference = difference.digits
        self.chain = chain.digits  # hands a yes or no from digit to digit
        self.spare_slot = self._slot_at(first)  # for use while the registers are empty

    def slot(self, depth: int) -> Slot:
        """The top of the stack is at depth 1."""
        return self._slot_at(-depth * self.width)

    def _slot_at(self, start: Cell) -> Slot:
        digits = range(start + 4, start + self.width)
        return Slot(floor=start, chosen=start + 1, spare=start + 2, sign=start + 3, digits=digits)

    def _register(self, start: Cell) -> Number:
        return Number(start, range(start + _TRACKS, start + _TRACKS * (self.length + 2), _TRACKS))
