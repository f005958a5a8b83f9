"""Piet's input and output, as bytes. A zero byte ends the input for good."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial

from glassnet.piet.exact.machine import arithmetic, magnitudes
from glassnet.piet.exact.machine.assembler import Case, Cell, nothing
from glassnet.piet.exact.machine.core import Machine
from glassnet.piet.exact.machine.stack import pop_low_byte

_SPACES = b" \t\n\v\f\r"


def write_character(m: Machine) -> None:
    with m.when_stack_holds(1), m.scratch() as byte:
        pop_low_byte(m, byte)
        m.emit(byte, ".")
        m.set(byte, 0)


def write_number(m: Machine) -> None:
    top = m.layout.slot(1)
    with m.when_stack_holds(1), m.scratch() as started, m.scratch() as printing:
        with m.when(top.sign):
            m.print(b"-")
        for digit in reversed(top.digits[1:]):
            m.copy(digit, started, via=top.spare)
            with m.when(started):
                _write_digit(m, digit)
                m.add(printing)
            m.move(printing, started)
        m.set(started, 0)
        _write_digit(m, top.digits[0])
        m.slide_in_routine(-1)


def read_character(m: Machine) -> None:
    a, one = m.layout.a, m.layout.b
    _look_ahead(m)
    with m.scratch() as found:
        with m.repeat(m.layout.unread):
            m.set(found, 1)
            m.add(one.digits[0])
            magnitudes.add(m, a, one)
        _push_if(m, found)


def read_number(m: Machine) -> None:
    """Skip spaces, then read a sign and digits. With no digit there, nothing is pushed."""
    a = m.layout.a
    with m.scratch() as found, m.scratch() as digit:
        with _while_taking(m, dict.fromkeys(_SPACES, nothing)):
            pass
        with m.scratch() as signed:
            _take(m, {ord("+"): nothing, ord("-"): partial(m.add, a.sign)}, signed)
            m.set(signed, 0)
        with _while_taking(m, {ord(str(n)): partial(m.add, digit, n) for n in range(10)}):
            m.set(found, 1)
            with m.when(a.digits[-1]):
                m.set(m.layout.overflowed, 1)
            magnitudes.times_ten(m, a)
            m.move(digit, a.digits[0])
        _push_if(m, found)
    m.set(a.sign, 0)


def _write_digit(m: Machine, digit: Cell) -> None:
    m.add(digit, ord("0"))
    m.emit(digit, ".")
    m.set(digit, 0)


def _push_if(m: Machine, found: Cell) -> None:
    with m.when(found):
        m.slide_in_routine(1, *m.layout.a.cells)
        arithmetic.store_result(m, m.layout.slot(1))


def _look_ahead(m: Machine) -> None:
    """Have the next byte in `unread`, or zero at the end of the input."""
    unread, ended = m.layout.unread, m.layout.input_ended
    with m.scratch() as known, m.scratch() as via:
        m.copy(unread, known, via)
        m.copy(ended, known, via)
        with m.unless(known):
            m.emit(unread, ",")
            m.copy(unread, known, via)
            with m.unless(known):
                m.add(ended)


def _take(m: Machine, wanted: Mapping[int, Case], taken: Cell) -> None:
    """If the next byte is one of those wanted, use it up, run its case, and add 1 to `taken`."""

    def accept(case: Case) -> None:
        m.set(m.layout.unread, 0)
        m.add(taken)
        case()

    _look_ahead(m)
    with m.scratch() as byte, m.scratch() as via:
        m.copy(m.layout.unread, byte, via)
        cases = {value: partial(accept, case) for value, case in wanted.items()}
        m.switch(byte, cases, otherwise=nothing)


@contextmanager
def _while_taking(m: Machine, wanted: Mapping[int, Case]) -> Iterator[None]:
    with m.scratch() as taken:
        _take(m, wanted, taken)
        with m.repeat(taken):
            yield
            _take(m, wanted, taken)
