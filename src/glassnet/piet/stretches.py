"""What makes the interpreter quick: steps whose effect can be worked out once.

Piet can push only the size of a block, so programs spend most of their steps building constants.
A stretch of steps that uses no values but its own does the same thing every time.
"""

import io
from typing import TypeAlias

from glassnet.piet.actions import Action, Limits, stack_actions
from glassnet.piet.commands import BINARY, INPUTS, Command
from glassnet.piet.graph import HALT, Graph, LazyGraph
from glassnet.piet.streams import Streams

Stretch: TypeAlias = tuple[int, tuple[int, ...], bytes, Action, tuple[int, ...]]
"""The number of steps, the values pushed and the bytes written. Then the action and
successors of the last step, which needs the real stack. A plain tuple unpacks fastest."""

_OPERAND_BITS = 31  # larger numbers are left to the run, which holds them to its limit


class Stretches:
    """Finds stretches by running them on a stack of its own."""

    def __init__(
        self, graph: Graph | LazyGraph, actions: dict[Command, Action], unicode: bool
    ) -> None:
        self._graph, self._actions = graph, actions
        self._stack: list[int] = []
        self._output = io.BytesIO()
        streams = Streams(io.BytesIO(), self._output, unicode)
        self._own_actions = stack_actions(self._stack, streams, Limits())

    def starting_at(self, number: int, most_steps: int) -> Stretch:
        steps = 0
        while number != HALT and steps < most_steps:
            steps += 1
            command, value, successors, _ = self._graph.node(number)
            if command is Command.PUSH:
                self._stack.append(value)
                number = successors[0]
            elif self._is_known(command):
                number = successors[self._own_actions[command]() or 0]
            else:
                return self._finish(steps, command, successors)
        return self._finish(steps, Command.NOOP, (number,))

    def _is_known(self, command: Command) -> bool:
        """Whether the command needs only values that the stretch itself has pushed."""
        stack = self._stack
        if command in BINARY:
            return len(stack) >= 2 and abs(stack[-1]) + abs(stack[-2]) < 2**_OPERAND_BITS
        if command is Command.ROLL:
            return len(stack) >= 2 and stack[-2] <= len(stack) - 2
        return command is Command.NOOP or (bool(stack) and command not in INPUTS)

    def _finish(self, steps: int, last: Command, successors: tuple[int, ...]) -> Stretch:
        pushed, written = tuple(self._stack), self._output.getvalue()
        self._stack.clear()
        self._output.seek(0)
        self._output.truncate()
        return steps, pushed, written, self._actions[last], successors
