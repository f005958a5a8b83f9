"""The assembler and the layout together, with the macros that move numbers and the head."""

from collections.abc import Iterator
from contextlib import contextmanager

from glassnet.piet.exact.machine.assembler import Assembler, Cell
from glassnet.piet.exact.machine.layout import Layout, Number


class Machine(Assembler):
    def __init__(self, layout: Layout) -> None:
        super().__init__(layout.flag, layout.scratch)
        self.layout = layout

    def slide(self, slots: int, *carrying: Cell) -> None:
        """Move the head by whole slots, with the input's cells and those named.

        The rest of the head must be zero. So the slots that a push uncovers hold the value 0, and a
        slot must be cleared before it is popped.
        """
        distance = slots * self.layout.width
        if distance:
            for cell in sorted([*carrying, *self.layout.input_cells], reverse=distance > 0):
                self.move(cell, cell + distance)
            self.shift_frame(distance)

    def slide_in_routine(self, slots: int, *carrying: Cell) -> None:
        """By the time a routine runs, the next state has been chosen, and must come along."""
        self.slide(slots, *self.layout.next_state, self.layout.overflowed, *carrying)

    @contextmanager
    def when_stack_holds(self, values: int) -> Iterator[None]:
        """Run the body if there are at least that many values."""
        slot = self.layout.slot(values)
        with self.scratch() as too_few:
            self.copy(slot.floor, too_few, via=slot.spare)
            with self.unless(too_few):
                yield

    def load_number(self, target: Number, value: int) -> None:
        """Put a constant into a number that holds zero."""
        self.add(target.sign, value < 0)
        for cell, digit in zip(target.digits, reversed(str(abs(value))), strict=False):
            self.add(cell, int(digit))

    def move_number(self, source: Number, target: Number) -> None:
        """Between a register and a slot, the register's extra digit takes no part."""
        for source_cell, target_cell in zip(source.cells, target.cells, strict=False):
            self.move(source_cell, target_cell)

    def clear_number(self, number: Number) -> None:
        for cell in number.cells:
            self.set(cell, 0)

    def flip(self, bit: Cell) -> None:
        with self.scratch() as was_set:
            self.move(bit, was_set)
            self.add(bit)
            self.move(was_set, bit, times=-1)
