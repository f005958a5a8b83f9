"""Piet's 17 commands, the colour changes that spell them, and their arithmetic."""

import operator
from collections.abc import Callable
from enum import IntEnum

from glassnet.data.codels import HUES, LIGHTNESSES


class Command(IntEnum):
    """The value is the change of colour: 3 * steps of hue + steps of darkness."""

    NOOP = 0  # a slide through white
    PUSH = 1
    POP = 2
    ADD = 3
    SUBTRACT = 4
    MULTIPLY = 5
    DIVIDE = 6
    MOD = 7
    NOT = 8
    GREATER = 9
    POINTER = 10
    SWITCH = 11
    DUPLICATE = 12
    ROLL = 13
    IN_NUMBER = 14
    IN_CHAR = 15
    OUT_NUMBER = 16
    OUT_CHAR = 17


def colour_after(colour: int, command: Command) -> int:
    """The colour to enter from `colour` so as to run `command`."""
    hue = (colour // LIGHTNESSES + command // LIGHTNESSES) % HUES
    return hue * LIGHTNESSES + (colour + command) % LIGHTNESSES


COMMAND_BETWEEN = {
    (colour, colour_after(colour, command)): command
    for colour in range(HUES * LIGHTNESSES)
    for command in Command
}


def divide(dividend: int, divisor: int) -> int:
    """Division that rounds towards zero. Mod is Python's own, with the sign of the divisor."""
    quotient = abs(dividend) // abs(divisor)
    return quotient if (dividend < 0) == (divisor < 0) else -quotient


def roll(stack: list[int], depth: int, count: int) -> None:
    """Bury the top value `depth` deep, `count` times. An impossible depth does nothing."""
    if not 0 < depth <= len(stack):
        return
    count %= depth
    # Move whichever part is shorter: the list shifts the other in one block copy.
    if 2 * count > depth:
        stack += stack[-depth:-count]
        del stack[count - 2 * depth : -depth]
    elif count:
        stack[-depth:-depth] = stack[-count:]
        del stack[-count:]


ARITHMETIC: dict[Command, Callable[..., int]] = {
    Command.ADD: operator.add,
    Command.SUBTRACT: operator.sub,
    Command.MULTIPLY: operator.mul,
    Command.DIVIDE: divide,
    Command.MOD: operator.mod,
    Command.NOT: lambda value: int(not value),
    Command.GREATER: lambda left, right: int(left > right),
}
BINARY = frozenset(ARITHMETIC.keys() - {Command.NOT})
DIVISIONS = (Command.DIVIDE, Command.MOD)  # ignored if the divisor is zero
BRANCHES = (Command.POINTER, Command.SWITCH)
INPUTS = (Command.IN_NUMBER, Command.IN_CHAR)

OPERANDS: dict[Command, int] = {
    **dict.fromkeys(Command, 1),
    **dict.fromkeys([Command.NOOP, Command.PUSH, *INPUTS], 0),
    **dict.fromkeys([*BINARY, Command.ROLL], 2),
}


def fits(value: int, bits: int) -> bool:
    """Whether a signed integer of that many bits can hold the value."""
    return -(1 << bits - 1) <= value < 1 << bits - 1
