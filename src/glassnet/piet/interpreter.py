"""Running a Piet program, by walking its graph of commands."""

from collections.abc import Callable
from typing import BinaryIO, NamedTuple

from glassnet.errors import GlassnetError
from glassnet.piet.actions import Limits, stack_actions
from glassnet.piet.graph import HALT, Graph, LazyGraph
from glassnet.piet.streams import Streams
from glassnet.piet.stretches import Stretch, Stretches

_STEPS_BETWEEN_CHECKS = 4096  # how often output is flushed and the stack is measured
_LONGEST_STRETCH = 128


class Outcome(NamedTuple):
    steps: int
    halted: bool  # False if max_steps ended the run
    stack: list[int]


def run(
    graph: Graph | LazyGraph,
    stdin: BinaryIO,
    stdout: BinaryIO,
    *,
    max_steps: int | None = None,
    unicode: bool = False,
    limits: Limits = Limits(),  # noqa: B008 (immutable)
    visit: Callable[[int], object] | None = None,
    stack: list[int] | None = None,
) -> Outcome:
    """Run until the program halts. A step is one node.

    `visit` hears each node's number just before its command runs. To watch the stack, pass one in.
    """
    stack = [] if stack is None else stack
    actions = stack_actions(stack, Streams(stdin, stdout, unicode), limits)
    stretches = Stretches(graph, actions, unicode)
    known: dict[int, Stretch] = {}

    def advance(node: int, allowed: int) -> tuple[int, int]:
        """Take the stretches that fit, or part of one. Gives the next node, and the steps."""
        left = allowed
        while node != HALT:
            if node not in known:
                known[node] = stretches.starting_at(node, 1 if visit else _LONGEST_STRETCH)
            length, pushed, written, action, successors = known[node]
            if length > left:
                if left < allowed:
                    break
                known[node] = stretches.starting_at(node, left)
                continue
            if visit:
                visit(node)
            if pushed:
                stack.extend(pushed)
            if written:
                stdout.write(written)
            node = successors[action() or 0]
            left -= length
        return node, allowed - left

    node, steps = graph.entry, 0
    while node != HALT and steps != max_steps:
        allowed = _STEPS_BETWEEN_CHECKS if max_steps is None else max_steps - steps
        try:
            node, taken = advance(node, min(allowed, _STEPS_BETWEEN_CHECKS))
        finally:
            stdout.flush()
        steps += taken
        if len(stack) > limits.stack:
            raise GlassnetError(f"The stack grew past the limit of {limits.stack:,} values.")
    return Outcome(steps, node == HALT, stack)
