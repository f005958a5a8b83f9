"""The main loop, which stands in for the jumps that Brainfuck lacks.

Each turn switches on the state's number, a digit at a time, and runs that state's few commands.
They name a routine and the next state. A second switch then runs the routine.
"""

from collections.abc import Sequence
from functools import partial

from glassnet.piet.commands import INPUTS
from glassnet.piet.exact.folding import Branch, State, Step
from glassnet.piet.exact.machine import stack
from glassnet.piet.exact.machine.core import Machine
from glassnet.piet.exact.machine.layout import Layout
from glassnet.piet.exact.machine.routines import Routines


def overflow_message(bits: int) -> bytes:
    return b"\nError: overflow of %d-bit integers. Translate again with more bits.\n" % bits


def write_program(states: Sequence[State], bits: int) -> str:
    return _Writer(states, bits).program()


class _Writer:
    def __init__(self, states: Sequence[State], bits: int) -> None:
        self.states, self.bits = states, bits
        uses = [state.routine for state in states if isinstance(state, Step)]
        self.digits = len(f"{len(states) - 1:o}")  # states are numbered in octal
        self.m = Machine(Layout(bits, self.digits, any(read in uses for read in INPUTS)))
        self.routines = Routines(self.m, uses)

    def program(self) -> str:
        m, layout = self.m, self.m.layout
        stack.lay_floor(m)
        m.add(layout.running)
        with m.repeat(layout.running):
            for source, target in zip(layout.next_state, layout.state, strict=True):
                m.move(source, target)
            self._switch_on_state(first=0, place=self.digits - 1)
            self.routines.run_requested()
            if self.routines.can_overflow():
                with m.when(layout.overflowed):
                    m.print(overflow_message(self.bits))
                    m.add(layout.stopping)
            with m.unless(layout.stopping):
                m.add(layout.running)
        return m.text()

    def _switch_on_state(self, first: int, place: int) -> None:
        """Choose among the states from `first` on that differ only in digits up to `place`."""
        if place < 0:
            self._run(self.states[first])
            return
        firsts = range(first, min(first + 8 ** (place + 1), len(self.states)), 8**place)
        cases = [partial(self._switch_on_state, start, place - 1) for start in firsts]
        self.m.switch(self.m.layout.state[place], dict(enumerate(cases)))

    def _run(self, state: State) -> None:
        m = self.m
        if isinstance(state, Branch):
            cases = {way: partial(self._go_to, to) for way, to in state.targets.items()}
            m.switch(m.layout.choice, cases)
        else:
            m.print(state.text)
            stack.push_constants(m, state.pushes)
            self.routines.request(state.routine)
            self._go_to(state.following)

    def _go_to(self, number: int) -> None:
        for place, cell in enumerate(self.m.layout.next_state):
            self.m.add(cell, number // 8**place % 8)
