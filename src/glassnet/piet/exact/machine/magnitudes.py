"""School arithmetic on the digits of registers. Signs are left alone.

Most digits of most numbers are zero, so each macro is built to pass a zero digit at one glance.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import pairwise

from glassnet.piet.exact.machine.assembler import Cell
from glassnet.piet.exact.machine.core import Machine
from glassnet.piet.exact.machine.layout import Number


def copy(m: Machine, source: Number, target: Number) -> None:
    for digit, twin, via in zip(source.digits, target.digits, m.layout.temporary, strict=True):
        m.copy(digit, twin, via)


def move(m: Machine, source: Number, target: Number) -> None:
    for digit, twin in zip(source.digits, target.digits, strict=True):
        m.move(digit, twin)


def swap(m: Machine, first: Number, second: Number) -> None:
    for one, other, via in zip(first.digits, second.digits, m.layout.temporary, strict=True):
        m.move(one, via)
        m.move(other, one)
        m.move(via, other)


def times_ten(m: Machine, number: Number) -> None:
    """The top digit must be zero."""
    for higher, lower in pairwise(reversed(number.digits)):
        m.move(lower, higher)


def drop_units(m: Machine, number: Number) -> None:
    """Divide by ten. The units digit must be zero."""
    for lower, higher in pairwise(number.digits):
        m.move(higher, lower)


def add(m: Machine, total: Number, amount: Number) -> None:
    """total += amount, which is used up. A carry joins the next digit of `amount`."""
    for kept, (digit, higher) in zip(total.digits, pairwise(amount.digits), strict=False):
        with m.loop(digit):
            m.move(kept, digit)
            _split_off_ten(m, digit, units=kept, tens=higher, ten_counts=1)
    m.move(amount.digits[-1], total.digits[-1])


def subtract(m: Machine, total: Number, amount: Number) -> None:
    """total -= amount, which is used up and must not be the greater."""
    for kept, (digit, higher) in zip(total.digits, pairwise(amount.digits), strict=False):
        with m.loop(digit):
            m.add(kept, 10)  # always borrow, and give the ten back if it is still there
            m.add(higher)
            m.move(digit, kept, times=-1)
            m.move(kept, digit)
            _split_off_ten(m, digit, units=kept, tens=higher, ten_counts=-1)
    m.move(amount.digits[-1], total.digits[-1], times=-1)


def test_nonzero(m: Machine, number: Number, answer: Cell) -> None:
    """Add 1 to `answer` unless the number is zero."""
    chain = m.layout.chain
    for place in reversed(range(len(chain))):
        digit, via = number.digits[place], m.layout.temporary[place]
        with m.loop(digit):
            m.move(digit, via)
            m.set(chain[place], 1)
        m.move(via, digit)
        m.move(chain[place], chain[place - 1] if place else answer)


def test_less(m: Machine, left: Number, right: Number, answer: Cell) -> None:
    """Add 1 to `answer` if left < right. Going up from the units, the last difference decides."""
    chain = m.layout.chain
    for place, (less, onward) in enumerate(pairwise([*chain, answer])):
        difference, via = m.layout.difference[place], m.layout.temporary[place]
        m.copy(left.digits[place], difference, via)
        m.copy(right.digits[place], difference, via, times=-1)
        with m.loop(difference):
            m.set(less, 1)
            m.add(difference, 10)
            _split_off_ten(m, difference, units=via, tens=less, ten_counts=-1)
            m.set(via, 0)
        m.move(less, onward)


@contextmanager
def while_nonzero(m: Machine, number: Number) -> Iterator[None]:
    with m.scratch() as more:
        test_nonzero(m, number, more)
        with m.repeat(more):
            yield
            test_nonzero(m, number, more)


def decrement(m: Machine, number: Number) -> None:
    """The number must not be zero. Uses register D."""
    m.add(m.layout.d.digits[0])
    subtract(m, number, m.layout.d)


def multiply(m: Machine, product: Number, left: Number, right: Number) -> None:
    """product = left * right, or `overflowed` is set. `left` is spoilt, `right` used up. Uses D."""
    with while_nonzero(m, right):
        with m.when(left.digits[-1]):
            m.set(m.layout.overflowed, 1)
        with m.repeat(right.digits[0]):
            copy(m, left, m.layout.d)
            add(m, product, m.layout.d)
        times_ten(m, left)
        drop_units(m, right)


def divide(m: Machine, dividend: Number, divisor: Number, remainder: Number) -> None:
    """Long division. The quotient replaces the dividend as its digits are brought down. Uses D."""
    with m.scratch() as places, m.scratch() as trying, m.scratch() as too_small:
        m.add(places, m.layout.length)
        with m.repeat(places):
            times_ten(m, dividend)
            times_ten(m, remainder)
            m.move(dividend.digits[-1], remainder.digits[0])
            m.add(trying)
            with m.repeat(trying):
                test_less(m, remainder, divisor, too_small)
                with m.unless(too_small):
                    copy(m, divisor, m.layout.d)
                    subtract(m, remainder, m.layout.d)
                    m.add(dividend.digits[0])
                    m.add(trying)


def _split_off_ten(m: Machine, value: Cell, units: Cell, tens: Cell, ten_counts: int) -> None:
    """Move a value below 20 to `units`. If it reaches ten, add `ten_counts` to `tens` instead."""
    with ExitStack() as rungs:
        for _ in range(9):
            rungs.enter_context(m.repeat(value))
            m.add(units)
        with m.repeat(value):
            m.add(units, -9)
            m.add(tens, ten_counts)
            m.move(value, units)
