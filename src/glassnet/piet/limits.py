"""How large a running program's numbers and stack may grow."""

from typing import NamedTuple

from glassnet.errors import GlassnetError

SMALL_BITS = 64  # numbers up to this size are bounded well enough by the stack's height
_WEIGHINGS = 8  # for each stackful of large numbers that a program makes


class Limits(NamedTuple):
    stack: int = 10_000_000  # values
    integer_bits: int = 1_000_000
    stack_bits: int = 4_000_000_000  # of all the values together


class Scales:
    """Hears of each large number, and now and then weighs the whole stack."""

    def __init__(self, stack: list[int], limits: Limits) -> None:
        self._stack, self._limits = stack, limits
        self._unweighed = 0

    def admit(self, bits: int) -> None:
        _, integer_bits, stack_bits = self._limits
        if bits > integer_bits:
            raise GlassnetError(f"A number grew past the limit of {integer_bits:,} bits.")
        self._unweighed += bits
        if self._unweighed > stack_bits // _WEIGHINGS:
            self._unweighed = 0
            if sum(map(int.bit_length, self._stack)) > stack_bits:
                raise GlassnetError(f"The stack grew past the limit of {stack_bits:,} bits in all.")
