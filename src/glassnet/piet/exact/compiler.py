"""Any Piet program to standard Brainfuck with the same input and output."""

from glassnet.errors import GlassnetError
from glassnet.piet.exact.folding import fold
from glassnet.piet.exact.machine.dispatch import write_program
from glassnet.piet.exact.machine.layout import FLOOR_SLOTS
from glassnet.piet.graph import Graph

DEFAULT_BITS, MIN_BITS, MAX_BITS = 32, 8, 512
MAX_MOVES = 200_000


def check_bits(bits: int) -> None:
    if not MIN_BITS <= bits <= MAX_BITS:
        raise GlassnetError(f"--bits must be from {MIN_BITS} to {MAX_BITS}, not {bits}.")


def compile_graph(graph: Graph, bits: int = DEFAULT_BITS) -> str:
    """Brainfuck that does what the picture does, or prints an error if a value outgrows `bits`."""
    check_bits(bits)
    if len(graph.nodes) > MAX_MOVES:
        raise GlassnetError(
            f"The picture is too large to compile to Brainfuck: it has {len(graph.nodes):,} moves "
            f"between blocks, and the limit is {MAX_MOVES:,}."
        )
    # The code to move a slot grows with the square of its width, and each fixed roll has its own.
    deepest_fixed_roll = FLOOR_SLOTS if bits <= 64 else 2
    return write_program(fold(graph, bits, deepest_fixed_roll), bits)
