"""What each command does to a stack, and how large that and its numbers may grow.

A command that lacks its values, its input or a divisor is ignored, and changes nothing.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from glassnet.errors import GlassnetError
from glassnet.piet.commands import ARITHMETIC, BINARY, Command, roll
from glassnet.piet.streams import Streams

SMALL_BITS = 64  # numbers up to this size are bounded well enough by the stack's height
_WEIGHINGS = 8  # for each stackful of large numbers that a program makes


class Limits(NamedTuple):
    stack: int = 10_000_000  # values
    integer_bits: int = 1_000_000
    stack_bits: int = 4_000_000_000  # of all the values together


Action: TypeAlias = Callable[[], int | None]  # POINTER and SWITCH return the successor to take


def stack_actions(stack: list[int], streams: Streams, limits: Limits) -> dict[Command, Action]:
    """An action for every command but PUSH, whose value belongs to its node."""
    unweighed = 0

    def admit(bits: int) -> None:
        """Hears of each large number, and now and then weighs the whole stack."""
        nonlocal unweighed
        if bits > limits.integer_bits:
            raise GlassnetError(f"A number grew past the limit of {limits.integer_bits:,} bits.")
        unweighed += bits
        if unweighed > (most := limits.stack_bits) // _WEIGHINGS:
            unweighed = 0
            if sum(map(int.bit_length, stack)) > most:
                raise GlassnetError(f"The stack grew past the limit of {most:,} bits in all.")

    def binary(operation: Callable[[int, int], int]) -> Action:
        def action() -> None:
            try:
                result = operation(stack[-2], stack[-1])
            except (IndexError, ZeroDivisionError):
                return
            if result.bit_length() > SMALL_BITS:
                admit(result.bit_length())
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
        **{command: binary(ARITHMETIC[command]) for command in BINARY},
        Command.NOT: not_action,
        Command.POINTER: lambda: stack.pop() % 4 if stack else 0,
        Command.SWITCH: lambda: stack.pop() % 2 if stack else 0,
        Command.DUPLICATE: lambda: stack.append(stack[-1]) if stack else None,
        Command.ROLL: roll_action,
        Command.IN_NUMBER: producer(streams.read_number),
        Command.IN_CHAR: producer(streams.read_character),
        Command.OUT_NUMBER: consumer(streams.write_number),
        Command.OUT_CHAR: consumer(streams.write_character),
    }
