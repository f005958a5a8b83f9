"""The exact translation of a picture: its source if it has one, or else a compiled program."""

from collections import deque
from typing import Literal, NamedTuple

from glassnet.errors import GlassnetError
from glassnet.notes import Note, Option
from glassnet.piet.exact.folding import fold
from glassnet.piet.exact.machine.dispatch import write_program
from glassnet.piet.exact.machine.layout import FLOOR_SLOTS
from glassnet.piet.exact.recovery import recover
from glassnet.piet.graph import HALT, Graph, LazyGraph, WithoutSlides

DEFAULT_BITS, MIN_BITS, MAX_BITS = 32, 8, 512
MAX_COMMANDS = 250_000


class Translation(NamedTuple):
    brainfuck: str
    way: Literal["neural", "recovered", "compiled"]
    bits: int | None  # the size of a compiled program's integers
    notes: tuple[str, ...]  # the way in words, and then any differences from the picture
    confidence: float = 1.0
    verified: bool = True  # whether the picture's own commands have shown it to be this program


def translate(
    graph: Graph | LazyGraph, bits: int | None = None, recover_source: bool = True
) -> Translation:
    """Without `recover_source`, the result follows the picture even where its source would not."""
    bits = DEFAULT_BITS if bits is None else bits
    if not MIN_BITS <= bits <= MAX_BITS:
        raise GlassnetError(Option("bits"), f" must be from {MIN_BITS} to {MAX_BITS}, not {bits}.")
    if recover_source and (recovery := recover(graph)):
        note = f"Recovered the source: every command matches what {recovery.compiler} compiles."
        differences = recovery.differences
        follow = Note(Option("recover_source", False), " gives BF that follows the picture.")
        advice = (follow,) if differences else ()
        return Translation(recovery.source, "recovered", None, (note, *differences, *advice))
    note = f"Compiled the picture's commands, with {bits}-bit integers."
    return Translation(compile_graph(graph, bits), "compiled", bits, (note,))


def compile_graph(graph: Graph | LazyGraph, bits: int = DEFAULT_BITS) -> str:
    """Brainfuck that does what the picture does, or prints an error if a value outgrows `bits`."""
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
