"""What the compiler knows of Piet's commands, in order to work them out ahead of time."""

import operator
from collections.abc import Callable

from glassnet.piet.commands import Command, divide

ARITHMETIC: dict[Command, Callable[..., int]] = {
    Command.ADD: operator.add,
    Command.SUBTRACT: operator.sub,
    Command.MULTIPLY: operator.mul,
    Command.DIVIDE: divide,
    Command.MOD: operator.mod,
    Command.NOT: lambda value: int(not value),
    Command.GREATER: lambda left, right: int(left > right),
}
DIVISIONS = (Command.DIVIDE, Command.MOD)  # ignored if the divisor is zero
BRANCHES = (Command.POINTER, Command.SWITCH)
INPUTS = (Command.IN_NUMBER, Command.IN_CHAR)

OPERANDS: dict[Command, int] = {
    **dict.fromkeys(Command, 1),
    **dict.fromkeys([Command.NOOP, Command.PUSH, *INPUTS], 0),
    **dict.fromkeys([*ARITHMETIC.keys() - {Command.NOT}, Command.ROLL], 2),
}


def fits(value: int, bits: int) -> bool:
    """Whether a signed integer of that many bits can hold the value."""
    return -(1 << bits - 1) <= value < 1 << bits - 1
