"""From the graph of commands to the machine's states, with constants folded on the way.

Piet can only push the size of a block, so most of a program is arithmetic that builds constants.
Pushed values are therefore held back, and commands on them are worked out here. A state ends at a
command that needs the real stack, or where paths join. So no loop is ever unrolled, and no node is
in two states.
"""

from collections import Counter
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from glassnet.piet.commands import (
    ARITHMETIC,
    BRANCHES,
    DIVISIONS,
    INPUTS,
    OPERANDS,
    Command,
    fits,
    roll,
)
from glassnet.piet.exact.flow import analyse
from glassnet.piet.graph import HALT, Node, WithoutSlides


class FixedRoll(NamedTuple):
    depth: int
    turns: int


class Stop(Enum):
    HALT = auto()
    OVERFLOW = auto()


Routine: TypeAlias = Command | FixedRoll | Stop
"""Work that has to be done at run time. Its code is written once, however often it is used."""


class Step(NamedTuple):
    """Print the text, push the constants, run the routine, and go on."""

    text: bytes
    pushes: tuple[int, ...]
    routine: Routine
    following: int = 0


class Branch(NamedTuple):
    """Go to the state for the way that the last `pointer` or `switch` chose."""

    targets: dict[int, int]


State: TypeAlias = Step | Branch


def fold(graph: WithoutSlides, bits: int, deepest_fixed_roll: int) -> list[State]:
    return _Folder(graph, bits, deepest_fixed_roll).states()


class _Folder:
    def __init__(self, graph: WithoutSlides, bits: int, deepest_fixed_roll: int) -> None:
        self.graph, self.bits, self.deepest_fixed_roll = graph, bits, deepest_fixed_roll
        self.facts = analyse(graph, bits)
        ways_in = Counter(node for fact in self.facts.values() for node in {*fact.ways.values()})
        ways_in[graph.entry] += 1
        self.joins = {node for node, count in ways_in.items() if count > 1 and node != HALT}
        # A state starts at a node, or after its command has run and before its way is taken.
        self.starts: list[tuple[int, bool]] = []
        self.numbers: dict[tuple[int, bool], int] = {}

    def states(self) -> list[State]:
        self._state_at(self.graph.entry)
        # Making a state appends the starts that follow it, until there are no new ones.
        return [
            self._branch(node) if after_branch else self._step(node)
            for node, after_branch in self.starts
        ]

    def _state_at(self, node: int, after_branch: bool = False) -> int:
        if (start := (node, after_branch)) not in self.numbers:
            self.numbers[start] = len(self.starts)
            self.starts.append(start)
        return self.numbers[start]

    def _branch(self, node: int) -> Branch:
        return Branch({way: self._state_at(to) for way, to in self.facts[node].ways.items()})

    def _step(self, number: int) -> Step:
        held = _Constants(self.deepest_fixed_roll)
        while number != HALT:
            node, (ways, ignored) = self.graph.node(number), self.facts[number]
            routine: Routine = Command.NOOP
            following = next(iter(ways.values()))
            if node.command in BRANCHES and held.values:
                following = ways[held.values.pop() % len(node.successors)]
            elif node.command in BRANCHES and len({*ways.values()}) > 1:
                return held.step(node.command, self._state_at(number, after_branch=True))
            elif not ignored:
                routine = held.apply(node)
            if held.values and not fits(held.values[-1], self.bits):
                return Step(bytes(held.text), (), Stop.OVERFLOW)
            if routine is not Command.NOOP or following in self.joins:
                return held.step(routine, self._state_at(following))
            number = following
        return Step(bytes(held.text), (), Stop.HALT)


class _Constants:
    """The values on top of the stack that have not been pushed yet, and text not yet printed."""

    def __init__(self, deepest_fixed_roll: int) -> None:
        self.values: list[int] = []
        self.text = bytearray()
        self._deepest_fixed_roll = deepest_fixed_roll

    def step(self, routine: Routine, following: int) -> Step:
        return Step(bytes(self.text), tuple(self.values), routine, following)

    def apply(self, node: Node) -> Routine:
        """Do what can be done now, and return what is left for run time: NOOP if nothing."""
        values = self.values
        command = Command.POP if node.command in BRANCHES else node.command  # it has only one way
        needed = OPERANDS[command]
        if command in DIVISIONS and values[-1:] == [0]:
            return Command.NOOP
        if command in INPUTS or len(values) < needed:
            return command
        operands = [values.pop() for _ in range(needed)][::-1]
        if command is Command.PUSH:
            values.append(node.value)
        elif command is Command.DUPLICATE:
            values += operands * 2
        elif command is Command.OUT_CHAR:
            self.text.append(operands[0] % 256)
        elif command is Command.OUT_NUMBER:
            self.text += b"%d" % operands[0]
        elif command is Command.ROLL:
            return self._roll(*operands)
        elif command in ARITHMETIC:
            values.append(ARITHMETIC[command](*operands))
        return Command.NOOP

    def _roll(self, depth: int, count: int) -> Routine:
        if depth <= len(self.values) or count % depth == 0:
            roll(self.values, depth, count)
            return Command.NOOP
        turns = count % depth
        if depth <= self._deepest_fixed_roll:
            return FixedRoll(depth, turns)
        self.values += [depth, min(turns, turns - depth, key=abs)]
        return Command.ROLL
