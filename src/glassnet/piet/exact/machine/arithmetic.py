"""Piet's signed arithmetic. Each operator takes A and B, and leaves its result in A.

B was the top of the stack. Every other register is zero before and after.
"""

from glassnet.piet.exact.machine import magnitudes
from glassnet.piet.exact.machine.assembler import Cell
from glassnet.piet.exact.machine.core import Machine
from glassnet.piet.exact.machine.layout import Slot


def add(m: Machine) -> None:
    a, b = m.layout.a, m.layout.b

    def opposite_signs() -> None:
        with m.scratch() as b_is_larger:
            magnitudes.test_less(m, a, b, b_is_larger)
            with m.when(b_is_larger):
                magnitudes.swap(m, a, b)
                m.flip(a.sign)
        magnitudes.subtract(m, a, b)

    with m.scratch() as signs_differ:
        _test_signs_differ(m, signs_differ)
        m.set(b.sign, 0)
        m.switch(signs_differ, {0: lambda: magnitudes.add(m, a, b), 1: opposite_signs})


def subtract(m: Machine) -> None:
    m.flip(m.layout.b.sign)
    add(m)


def greater(m: Machine) -> None:
    a, b = m.layout.a, m.layout.b
    with m.scratch() as answer, m.scratch() as signs:
        m.move(a.sign, signs, times=2)
        m.move(b.sign, signs)
        cases = {
            0b00: lambda: magnitudes.test_less(m, b, a, answer),
            0b01: lambda: m.add(answer, 1),
            0b10: lambda: m.add(answer, 0),
            0b11: lambda: magnitudes.test_less(m, a, b, answer),
        }
        m.switch(signs, cases)
        m.clear_number(a)
        m.clear_number(b)
        m.move(answer, a.digits[0])


def multiply(m: Machine) -> None:
    a, b, c = m.layout.a, m.layout.b, m.layout.c
    _test_signs_differ(m, c.sign)
    magnitudes.multiply(m, c, a, b)
    m.clear_number(a)
    m.set(b.sign, 0)
    m.move_number(c, a)


def divide(m: Machine) -> None:
    """Rounds towards zero. B must not be zero."""
    a, b, c = m.layout.a, m.layout.b, m.layout.c
    magnitudes.divide(m, a, b, remainder=c)
    with m.when(b.sign):
        m.flip(a.sign)
    m.clear_number(b)
    m.clear_number(c)


def modulo(m: Machine) -> None:
    """The result has the sign of B, which must not be zero."""
    a, b, c = m.layout.a, m.layout.b, m.layout.c
    magnitudes.divide(m, a, b, remainder=c)
    with m.scratch() as signs_differ, m.scratch() as inexact:
        _test_signs_differ(m, signs_differ)
        with m.when(signs_differ):
            magnitudes.test_nonzero(m, c, inexact)
        with m.when(inexact):
            magnitudes.subtract(m, b, c)
            magnitudes.move(m, b, c)
    m.move(b.sign, c.sign)
    m.clear_number(a)
    m.clear_number(b)
    m.move_number(c, a)


def store_result(m: Machine, slot: Slot) -> None:
    """Move A to an empty slot, and set `overflowed` if it needs more bits than there are."""
    a = m.layout.a
    with m.scratch() as negative, m.scratch() as long:
        with m.when(a.sign):
            magnitudes.test_nonzero(m, a, negative)
        m.move(negative, a.sign)
        for place in (-2, -1):
            m.copy(a.digits[place], long, via=m.layout.temporary[place])
        with m.when(long):
            _check_range(m)
    m.move_number(a, slot)


def _check_range(m: Machine) -> None:
    a, limit = m.layout.a, m.layout.b
    m.load_number(limit, m.layout.largest)
    # Negative numbers go one further. That never carries, as no power of two ends in 0.
    m.copy(a.sign, limit.digits[0], via=m.layout.temporary[0])
    with m.scratch() as beyond:
        magnitudes.test_less(m, limit, a, beyond)
        with m.when(beyond):
            m.set(m.layout.overflowed, 1)
            m.clear_number(a)
    m.clear_number(limit)


def _test_signs_differ(m: Machine, answer: Cell) -> None:
    via = m.layout.temporary[0]
    with m.scratch() as difference:
        m.copy(m.layout.a.sign, difference, via)
        m.copy(m.layout.b.sign, difference, via, times=-1)
        with m.when(difference):
            m.add(answer)
