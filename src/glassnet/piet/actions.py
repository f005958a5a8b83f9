"""What each command does to a stack.

A command that lacks its values, its input or a divisor is ignored, and changes nothing.
"""

import operator
from collections.abc import Callable
from typing import TypeAlias

from glassnet.piet.commands import Command, divide, roll
from glassnet.piet.limits import SMALL_BITS, Limits, Scales
from glassnet.piet.streams import Streams

Action: TypeAlias = Callable[[], int | None]  # POINTER and SWITCH return the successor to take


def stack_actions(stack: list[int], streams: Streams, limits: Limits) -> dict[Command, Action]:
    """An action for every command but PUSH, whose value belongs to its node."""
    scales = Scales(stack, limits)

    def binary(operation: Callable[[int, int], int]) -> Action:
        def action() -> None:
            try:
                result = operation(stack[-2], stack[-1])
            except (IndexError, ZeroDivisionError):
                return
            if result.bit_length() > SMALL_BITS:
                scales.admit(result.bit_length())
            stack.pop()
            stack[-1] = result

        return action

    def consumer(use: Callable[[int], None]) -> Action:
        return lambda: use(stack.pop()) if stack else None

    def producer(read: Callable[[], int | None]) -> Action:
        return lambda: None if (value := read()) is None else stack.append(value)

    def not_action() -> None:
        if stack:
            stack[-1] = 0 if stack[-1] else 1

    def roll_action() -> None:
        if len(stack) >= 2:
            count = stack.pop()
            roll(stack, stack.pop(), count)

    return {
        Command.NOOP: lambda: None,
        Command.POP: consumer(lambda value: None),
        Command.ADD: binary(operator.add),
        Command.SUBTRACT: binary(operator.sub),
        Command.MULTIPLY: binary(operator.mul),
        Command.DIVIDE: binary(divide),
        Command.MOD: binary(operator.mod),
        Command.NOT: not_action,
        Command.GREATER: binary(lambda a, b: int(a > b)),
        Command.POINTER: lambda: stack.pop() % 4 if stack else 0,
        Command.SWITCH: lambda: stack.pop() % 2 if stack else 0,
        Command.DUPLICATE: lambda: stack.append(stack[-1]) if stack else None,
        Command.ROLL: roll_action,
        Command.IN_NUMBER: producer(streams.read_number),
        Command.IN_CHAR: producer(streams.read_character),
        Command.OUT_NUMBER: consumer(streams.write_number),
        Command.OUT_CHAR: consumer(streams.write_character),
    }
