"""The code for each routine that a program uses, under one switch."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial

from glassnet.piet.commands import DIVISIONS, INPUTS, Command
from glassnet.piet.exact.folding import FixedRoll, Routine, Stop
from glassnet.piet.exact.machine import arithmetic, magnitudes, roll, stack, streams
from glassnet.piet.exact.machine.assembler import Case, Cell, nothing
from glassnet.piet.exact.machine.core import Machine

_Macro = Callable[[Machine], None]

_STAND_ALONE: dict[Routine, _Macro] = {
    Command.POP: stack.pop,
    Command.DUPLICATE: stack.duplicate,
    Command.NOT: stack.logical_not,
    Command.POINTER: partial(stack.choose, ways=4),
    Command.SWITCH: partial(stack.choose, ways=2),
    Command.IN_NUMBER: streams.read_number,
    Command.IN_CHAR: streams.read_character,
    Command.OUT_NUMBER: streams.write_number,
    Command.OUT_CHAR: streams.write_character,
    Stop.HALT: lambda m: m.add(m.layout.stopping),
    Stop.OVERFLOW: lambda m: m.add(m.layout.overflowed),
}

# These share the code that loads two values into the registers and stores the result.
_OPERATORS: dict[Routine, _Macro] = {
    Command.ADD: arithmetic.add,
    Command.SUBTRACT: arithmetic.subtract,
    Command.MULTIPLY: arithmetic.multiply,
    Command.DIVIDE: arithmetic.divide,
    Command.MOD: arithmetic.modulo,
    Command.GREATER: arithmetic.greater,
    Command.ROLL: roll.roll,
}

_NO_ROUTINE, _OPERATOR, _FIRST_STAND_ALONE = range(3)


class Routines:
    def __init__(self, m: Machine, uses: Iterable[Routine]) -> None:
        """The commonest routines get the lowest numbers, which are the shortest and quickest."""
        self.m = m
        used = [routine for routine, _ in Counter(uses).most_common()]
        self.operators = [routine for routine in used if routine in _OPERATORS]
        self.stand_alone = [r for r in used if r not in _OPERATORS and r is not Command.NOOP]

    def can_overflow(self) -> bool:
        return bool(self.operators or {*INPUTS, Stop.OVERFLOW} & {*self.stand_alone})

    def request(self, routine: Routine) -> None:
        """Have `routine` run at the end of this turn of the main loop."""
        m = self.m
        if routine in self.operators:
            m.add(m.layout.routine, _OPERATOR)
            m.add(m.layout.operator, self.operators.index(routine))
        elif routine in self.stand_alone:
            m.add(m.layout.routine, _FIRST_STAND_ALONE + self.stand_alone.index(routine))

    def run_requested(self) -> None:
        cases: dict[int, Case] = {_NO_ROUTINE: nothing}
        if self.operators:
            cases[_OPERATOR] = self._run_operator
        for number, routine in enumerate(self.stand_alone, _FIRST_STAND_ALONE):
            if isinstance(routine, FixedRoll):
                cases[number] = partial(roll.fixed_roll, self.m, *routine)
            else:
                cases[number] = partial(_STAND_ALONE[routine], self.m)
        self.m.switch(self.m.layout.routine, cases)

    def _run_operator(self) -> None:
        m, layout = self.m, self.m.layout
        with m.when_stack_holds(2), m.scratch() as freed:
            m.move_number(layout.slot(2), layout.a)
            m.move_number(layout.slot(1), layout.b)
            cases = [partial(self._operate, operator, freed) for operator in self.operators]
            m.switch(layout.operator, dict(enumerate(cases)))
            arithmetic.store_result(m, layout.slot(2))
            with m.repeat(freed):
                m.slide_in_routine(-1, freed)
        m.set(layout.operator, 0)

    def _operate(self, operator: Routine, freed: Cell) -> None:
        """Apply the operator, and count in `freed` the slots that the stack has lost."""
        m = self.m
        if operator in DIVISIONS:
            # With a zero divisor, A goes back unchanged, and an emptied slot reads as zero.
            magnitudes.test_nonzero(m, m.layout.b, freed)
            with m.scratch() as divisible:
                m.copy(freed, divisible, via=m.layout.temporary[0])
                with m.when(divisible):
                    _OPERATORS[operator](m)
        else:
            _OPERATORS[operator](m)
            m.add(freed, 2 if operator is Command.ROLL else 1)
