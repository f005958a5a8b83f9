"""Any Piet program to standard Brainfuck with the same input and output."""

from collections import deque

from glassnet.errors import GlassnetError
from glassnet.notes import Option
from glassnet.piet.exact.folding import fold
from glassnet.piet.exact.machine.dispatch import write_program
from glassnet.piet.exact.machine.layout import FLOOR_SLOTS
from glassnet.piet.exact.slides import WithoutSlides
from glassnet.piet.graph import HALT, Graph, LazyGraph

DEFAULT_BITS, MIN_BITS, MAX_BITS = 32, 8, 512
MAX_COMMANDS = 250_000


def check_bits(bits: int) -> None:
    if not MIN_BITS <= bits <= MAX_BITS:
        raise GlassnetError(Option("bits"), f" must be from {MIN_BITS} to {MAX_BITS}, not {bits}.")


def compile_graph(graph: Graph | LazyGraph, bits: int = DEFAULT_BITS) -> str:
    """Brainfuck that does what the picture does, or prints an error if a value outgrows `bits`."""
    check_bits(bits)
    commands = WithoutSlides(graph)
    _check_size(commands)
    # The code to move a slot grows with the square of its width, and each fixed roll has its own.
    deepest_fixed_roll = FLOOR_SLOTS if bits <= 64 else 2
    return write_program(fold(commands, bits, deepest_fixed_roll), bits)


def _check_size(graph: WithoutSlides) -> None:
    """Count the commands only as far as the limit, so that a refusal is quick."""
    found, waiting = {HALT}, deque([graph.entry])
    while waiting:
        if (number := waiting.popleft()) not in found:
            found.add(number)
            waiting += graph.node(number).successors
        if len(found) - 1 > MAX_COMMANDS:
            raise GlassnetError(
                "The picture is too large to compile to BF: its graph passes the limit of "
                f"{MAX_COMMANDS:,} commands."
            )
