"""The commands that work on the top slot where it lies, with no register."""

from collections.abc import Sequence

from glassnet.piet.exact.machine.assembler import Cell
from glassnet.piet.exact.machine.core import Machine
from glassnet.piet.exact.machine.layout import FLOOR_SLOTS


def lay_floor(m: Machine) -> None:
    """Start the tape with an empty stack."""
    m.shift_frame(FLOOR_SLOTS * m.layout.width)
    for depth in range(FLOOR_SLOTS, 0, -1):
        m.add(m.layout.slot(depth).floor)


def push_constants(m: Machine, values: Sequence[int]) -> None:
    m.slide(len(values))
    for index, value in enumerate(values):
        m.load_number(m.layout.slot(len(values) - index), value)


def pop(m: Machine) -> None:
    with m.when_stack_holds(1):
        m.clear_number(m.layout.slot(1))
        m.slide_in_routine(-1)


def duplicate(m: Machine) -> None:
    top, original = m.layout.slot(1), m.layout.slot(2)
    with m.when_stack_holds(1):
        m.slide_in_routine(1)
        for source, target in zip(original.cells, top.cells, strict=True):
            m.copy(source, target, via=top.spare)


def logical_not(m: Machine) -> None:
    top = m.layout.slot(1)
    with m.when_stack_holds(1):
        for cell in top.cells:
            with m.when(cell):
                m.set(top.spare, 1)
        with m.unless(top.spare):
            m.add(top.digits[0])


def choose(m: Machine, ways: int) -> None:
    """Pop a value, and put it in `choice` modulo `ways`, a power of two. An empty stack gives 0."""
    step = 256 // ways
    with m.when_stack_holds(1), m.scratch() as byte:
        pop_low_byte(m, byte, times=step)  # wrapping does the modulo
        with m.loop(byte):
            m.add(byte, -step)
            m.add(m.layout.choice)


def pop_low_byte(m: Machine, byte: Cell, times: int = 1) -> None:
    """Pop a value, and put `times` that value, modulo 256, in `byte`."""
    top = m.layout.slot(1)
    for place, digit in enumerate(top.digits):
        m.move(digit, byte, times=times * 10**place)
    with m.when(top.sign):
        m.move(byte, top.spare, times=-1)
        m.move(top.spare, byte)
    m.slide_in_routine(-1, byte)
