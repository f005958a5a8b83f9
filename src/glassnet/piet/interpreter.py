"""Running a Piet program, by walking its graph of commands."""

from collections.abc import Callable
from typing import BinaryIO, NamedTuple

from glassnet.errors import GlassnetError
from glassnet.piet.commands import Command, divide, roll
from glassnet.piet.graph import HALT, Graph
from glassnet.piet.streams import Streams

_STEPS_BETWEEN_CHECKS = 4096  # how often output is flushed and the stack is measured


class Limits(NamedTuple):
    stack: int = 10_000_000  # values
    integer_bits: int = 1_000_000


class Outcome(NamedTuple):
    steps: int
    halted: bool  # False if max_steps ended the run
    stack: list[int]


def run(
    graph: Graph,
    stdin: BinaryIO,
    stdout: BinaryIO,
    *,
    max_steps: int | None = None,
    unicode: bool = False,
    limits: Limits = Limits(),  # noqa: B008 (immutable)
    visit: Callable[[int], object] | None = None,
) -> Outcome:
    """Run until the program halts. A step is one node, and `visit` hears the number of each."""
    streams = Streams(stdin, stdout, unicode)
    machine = _Machine(graph, streams, limits.integer_bits, visit)
    steps = 0
    while machine.node != HALT and steps != max_steps:
        left = _STEPS_BETWEEN_CHECKS if max_steps is None else max_steps - steps
        try:
            steps += machine.advance(min(left, _STEPS_BETWEEN_CHECKS))
        finally:
            streams.flush()
        if len(machine.stack) > limits.stack:
            raise GlassnetError(f"The stack grew past the limit of {limits.stack:,} values.")
    return Outcome(steps, machine.node == HALT, machine.stack)


class _Machine:
    def __init__(
        self,
        graph: Graph,
        streams: Streams,
        integer_bits: int,
        visit: Callable[[int], object] | None,
    ) -> None:
        self.node = graph.entry
        self.stack: list[int] = []
        self._streams, self._integer_bits, self._visit = streams, integer_bits, visit
        actions = self._actions()
        self._table = [(actions[n.command], n.value, n.successors) for n in graph.nodes]

    def advance(self, steps: int) -> int:
        """Take up to `steps` steps, and say how many were taken."""
        node, table, visit, push = self.node, self._table, self._visit, self.stack.append
        for step in range(steps):
            if node == HALT:
                steps = step
                break
            if visit:
                visit(node)
            action, value, successors = table[node]
            if value:  # PUSH is half of most programs, and needs no call
                push(value)
                node = successors[0]
            else:
                node = successors[action() or 0]
        self.node = node
        return steps

    def _actions(self) -> dict[Command, Callable[[], int | None]]:
        """What each command does. POINTER and SWITCH return the successor to take."""
        streams = self._streams
        return {
            Command.NOOP: lambda: None,
            Command.PUSH: lambda: None,
            Command.POP: self._consumer(lambda value: None),
            Command.ADD: self._binary(int.__add__),
            Command.SUBTRACT: self._binary(int.__sub__),
            Command.MULTIPLY: self._binary(int.__mul__),
            Command.DIVIDE: self._binary(divide),
            Command.MOD: self._binary(int.__mod__),
            Command.NOT: self._not,
            Command.GREATER: self._binary(lambda a, b: int(a > b)),
            Command.POINTER: self._consumer(lambda turns: turns % 4),
            Command.SWITCH: self._consumer(lambda toggles: toggles % 2),
            Command.DUPLICATE: self._duplicate,
            Command.ROLL: self._roll,
            Command.IN_NUMBER: self._producer(streams.read_number),
            Command.IN_CHAR: self._producer(streams.read_character),
            Command.OUT_NUMBER: self._consumer(streams.write_number),
            Command.OUT_CHAR: self._consumer(streams.write_character),
        }

    # A command that lacks its values, its input or a divisor is ignored, and changes nothing.

    def _binary(self, operation: Callable[[int, int], int]) -> Callable[[], None]:
        stack, most_bits = self.stack, self._integer_bits

        def action() -> None:
            try:
                result = operation(stack[-2], stack[-1])
            except (IndexError, ZeroDivisionError):
                return
            if result.bit_length() > most_bits:
                raise GlassnetError(f"A number grew past the limit of {most_bits:,} bits.")
            stack.pop()
            stack[-1] = result

        return action

    def _consumer(self, use: Callable[[int], int | None]) -> Callable[[], int | None]:
        stack = self.stack
        return lambda: use(stack.pop()) if stack else None

    def _producer(self, read: Callable[[], int | None]) -> Callable[[], None]:
        return lambda: None if (value := read()) is None else self.stack.append(value)

    def _not(self) -> None:
        if stack := self.stack:
            stack[-1] = 0 if stack[-1] else 1

    def _duplicate(self) -> None:
        if stack := self.stack:
            stack.append(stack[-1])

    def _roll(self) -> None:
        stack = self.stack
        if len(stack) >= 2:
            count = stack.pop()
            roll(stack, stack.pop(), count)
