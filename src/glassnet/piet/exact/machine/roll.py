"""Piet's roll, to any depth.

The general roll starts with its depth in register A and its count in B. The two slots that they
came from are still there, empty. It marks the slots that take part as `chosen`, and walks along
those marks with one empty slot, through which the values change places.

On a walk the frame travels, so "slot 3" is a cursor. It is the third slot from the top only when
the frame is back at the head.
"""

from itertools import pairwise
from math import gcd

from glassnet.piet.exact.machine import magnitudes
from glassnet.piet.exact.machine.assembler import Cell
from glassnet.piet.exact.machine.core import Machine
from glassnet.piet.exact.machine.layout import Number

_SLOTS_A_TRIP = 100  # the marks are counted out by one travelling cell, which holds under 256


def fixed_roll(m: Machine, depth: int, turns: int) -> None:
    """A roll whose operands are known: each value goes straight to its new place."""
    with m.when_stack_holds(depth):
        cycles = gcd(depth, turns)
        for start in range(cycles):
            places = [(start + step * turns) % depth + 1 for step in range(depth // cycles)]
            slots = [m.layout.slot(place) for place in places]
            for target, source in pairwise([m.layout.spare_slot, *slots, m.layout.spare_slot]):
                m.move_number(source, target)


def roll(m: Machine) -> None:
    """A depth that is negative, or greater than the stack's, moves nothing."""
    depth, count = m.layout.a, m.layout.b
    with m.scratch() as possible:
        with m.unless(depth.sign):
            magnitudes.test_nonzero(m, depth, possible)
        with m.when(possible):
            _shorten_count(m, count, depth)
            _choose_slots(m, depth)
            _test_chosen(m, possible)
            with m.when(possible):
                _turn(m, count)
                m.scan(m.layout.slot(3).chosen, -m.layout.width)
                m.shift_frame(m.layout.width)
                _unchoose_upwards(m)
                m.shift_frame(-2 * m.layout.width)
    m.clear_number(depth)
    m.clear_number(count)


def _shorten_count(m: Machine, count: Number, depth: Number) -> None:
    """Leave out whole rounds, and go the shorter way. One digit is not worth the division."""
    remainder, other_way = m.layout.c, m.layout.d
    with m.scratch() as units, m.scratch() as long, m.scratch() as reverse:
        m.move(count.digits[0], units)
        magnitudes.test_nonzero(m, count, long)
        m.move(units, count.digits[0])
        with m.when(long):
            magnitudes.divide(m, count, depth, remainder)
            for digit in count.digits:
                m.set(digit, 0)
            magnitudes.copy(m, remainder, count)
            magnitudes.copy(m, depth, other_way)
            magnitudes.subtract(m, other_way, remainder)
            magnitudes.test_less(m, other_way, count, reverse)
            with m.when(reverse):
                magnitudes.swap(m, other_way, count)
                m.flip(count.sign)
            m.clear_number(other_way)


def _choose_slots(m: Machine, depth: Number) -> None:
    """Mark the second empty slot and `depth` values under it, or nothing if there are too few."""
    first_unchosen = m.layout.slot(3).chosen
    m.add(m.layout.slot(2).chosen)
    for weight in (1, 10):
        m.move(depth.digits[0], first_unchosen, times=weight)
        magnitudes.drop_units(m, depth)
    _spread_marks(m)

    def another_trip() -> None:
        magnitudes.decrement(m, depth)
        m.scan(first_unchosen, -m.layout.width)
        m.add(first_unchosen, _SLOTS_A_TRIP)
        _spread_marks(m)

    with magnitudes.while_nonzero(m, depth), m.scratch() as possible:
        _test_chosen(m, possible)
        m.switch(possible, {0: lambda: m.clear_number(depth), 1: another_trip})


def _spread_marks(m: Machine) -> None:
    """Turn the count in the cursor's `chosen` into that many marks, and return to the head."""
    width, cursor = m.layout.width, m.layout.slot(3)
    with m.walk(cursor.chosen, -width):
        m.add(cursor.chosen, -1)
        with m.repeat(cursor.floor):
            m.set(cursor.chosen, 0)
            m.add(cursor.spare)
        m.move(cursor.spare, cursor.floor)
        m.move(cursor.chosen, m.layout.slot(4).chosen)
        m.add(cursor.chosen)
    m.shift_frame(width)
    with m.loop(cursor.floor):  # too deep. This runs once, as it ends on a slot that is no floor
        _unchoose_upwards(m)
    m.scan(cursor.chosen, width)
    m.shift_frame(-2 * width)


def _unchoose_upwards(m: Machine) -> None:
    """Take the cursor from the deepest mark to the top slot, and wipe the marks on the way."""
    cursor = m.layout.slot(3)
    with m.walk(cursor.chosen, m.layout.width):
        m.add(cursor.chosen, -1)


def _test_chosen(m: Machine, answer: Cell) -> None:
    empty = m.layout.slot(2)
    m.copy(empty.chosen, answer, via=empty.spare)


def _turn(m: Machine, count: Number) -> None:
    with magnitudes.while_nonzero(m, count), m.scratch() as backwards:
        magnitudes.decrement(m, count)
        m.copy(count.sign, backwards, via=m.layout.temporary[0])
        m.switch(backwards, {0: lambda: _bury_top(m), 1: lambda: _dig_up_bottom(m)})


def _bury_top(m: Machine) -> None:
    """a b X _  ->  a X _ b  ->  X _ a b  ->  X a b _"""
    above, gap, carried, below = map(m.layout.slot, (1, 2, 3, 4))
    with m.walk(below.chosen, -m.layout.width):
        m.move_number(below, gap)
        m.move_number(carried, below)
    with m.walk(above.chosen, m.layout.width):
        m.move_number(above, gap)


def _dig_up_bottom(m: Machine) -> None:
    """X a b _  ->  X _ a b  ->  a X _ b  ->  a b X _"""
    above, gap, carried, below = map(m.layout.slot, (1, 2, 3, 4))
    with m.walk(below.chosen, -m.layout.width):
        m.move_number(carried, gap)
    with m.walk(above.chosen, m.layout.width):
        m.move_number(carried, gap)
        m.move_number(above, carried)
