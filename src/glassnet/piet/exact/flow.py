"""Finds out which ways each branch can really go, and which commands never have their values.

The graph gives every `pointer` four ways on, but after `not` or `greater` it can take only two.
The others mostly run backwards through the picture, and would multiply the size of the program.

This is constant propagation. For the top few places of the stack at each node, it gathers the set
of values that they might hold, until no set grows any more.
"""

from enum import Enum, auto
from heapq import heappop, heappush
from itertools import product
from typing import NamedTuple, TypeAlias

from glassnet.piet.commands import ARITHMETIC, DIVISIONS, INPUTS, OPERANDS, Command, fits, roll
from glassnet.piet.graph import HALT, Node, WithoutSlides

_PLACES = 8
_MOST_VALUES = 3  # a larger set becomes ANY, so each can grow only a few times


class _Unknown(Enum):
    ANY = auto()
    ABSENT = auto()  # the stack does not reach this deep


_Values: TypeAlias = frozenset[int | _Unknown]
_Stack: TypeAlias = tuple[_Values, ...]  # the top first

_ANY: _Values = frozenset({_Unknown.ANY})
_ABSENT: _Values = frozenset({_Unknown.ABSENT})


class Fact(NamedTuple):
    ways: dict[int, int]  # the successor for each outcome that can occur
    ignored: bool  # the stack is always too short for the command


def analyse(graph: WithoutSlides, bits: int) -> dict[int, Fact]:
    """A fact for each node that a run can reach."""
    stacks: dict[int, _Stack] = {graph.entry: (_ABSENT,) * _PLACES}
    facts = {}
    # Nodes are numbered outwards from the entry, so taking the lowest settles loops early.
    waiting, queued = [graph.entry], {graph.entry}
    while waiting:
        number = heappop(waiting)
        queued.remove(number)
        if number == HALT:
            continue
        node, before = graph.node(number), stacks[number]
        after, ignored = _after(node, before, bits)
        facts[number] = Fact(_ways(node, before[0]), ignored)
        for successor in facts[number].ways.values():
            known = stacks.get(successor)
            stacks[successor] = _either(known, after) if known else after
            if stacks[successor] != known and successor not in queued:
                heappush(waiting, successor)
                queued.add(successor)
    return facts


def _ways(node: Node, top: _Values) -> dict[int, int]:
    count = len(node.successors)
    if count == 1 or _Unknown.ANY in top:
        return dict(enumerate(node.successors))
    outcomes = sorted({value % count if isinstance(value, int) else 0 for value in top})
    return {outcome: node.successors[outcome] for outcome in outcomes}


def _after(node: Node, stack: _Stack, bits: int) -> tuple[_Stack, bool]:
    """The stack after the node's command, and whether that is sure to be ignored."""
    needed = OPERANDS[node.command]
    operands = [values - _ABSENT for values in stack[:needed]]
    if not all(operands):
        return stack, True
    below = stack[needed:] + (stack[-1] if stack[-1] == _ABSENT else _ANY | _ABSENT,) * needed
    after = _carried_out(node, operands, below, bits)[:_PLACES]
    if needed and _Unknown.ABSENT in stack[needed - 1]:
        too_short = stack[: needed - 1] + (_ABSENT,) * (_PLACES - needed + 1)
        after = _either(after, too_short)
    if node.command in INPUTS or (node.command in DIVISIONS and operands[0] & {0, _Unknown.ANY}):
        after = _either(after, stack)
    return after, False


def _carried_out(node: Node, operands: list[_Values], below: _Stack, bits: int) -> _Stack:
    if node.command is Command.PUSH:
        return (frozenset({node.value}), *below)
    if node.command is Command.DUPLICATE:
        return (*operands, *operands, *below)
    if node.command is Command.ROLL:
        return _rolled(below, counts=operands[0], depths=operands[1])
    if node.command in INPUTS:
        return (_ANY, *below)
    if node.command in ARITHMETIC:
        return (_results(node.command, operands, bits), *below)
    return below


def _results(command: Command, operands: list[_Values], bits: int) -> _Values:
    if any(_Unknown.ANY in values for values in operands):
        return frozenset({0, 1}) if command in (Command.NOT, Command.GREATER) else _ANY
    results = {
        ARITHMETIC[command](*values)
        for values in product(*reversed(operands))
        if command not in DIVISIONS or values[-1]
    }
    few = 0 < len(results) <= _MOST_VALUES
    return frozenset(results) if few and all(fits(value, bits) for value in results) else _ANY


def _rolled(stack: _Stack, counts: _Values, depths: _Values) -> _Stack:
    match [*depths, *counts]:
        case [int(depth), int(count)] if 0 < depth <= _PLACES:
            if _Unknown.ABSENT not in stack[depth - 1]:
                places = list(reversed(range(_PLACES)))
                roll(places, depth, count)
                return tuple(stack[place] for place in reversed(places))
    return tuple(values if values == _ABSENT else _ANY | values & _ABSENT for values in stack)


def _either(one: _Stack, other: _Stack) -> _Stack:
    return tuple(map(_union, one, other))


def _union(one: _Values, other: _Values) -> _Values:
    if one >= other:
        return one
    both = one | other
    if _Unknown.ANY in both or len(both - _ABSENT) > _MOST_VALUES:
        return _ANY | both & _ABSENT
    return both
