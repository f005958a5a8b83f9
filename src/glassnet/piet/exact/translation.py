"""The exact translation of a picture: its source if it has one, or else a compiled program."""

from typing import Literal, NamedTuple

from glassnet.notes import Note, Option
from glassnet.piet.exact.compiler import DEFAULT_BITS, check_bits, compile_graph
from glassnet.piet.exact.recovery import recover
from glassnet.piet.graph import Graph, LazyGraph


class Translation(NamedTuple):
    brainfuck: str
    way: Literal["recovered", "compiled"]
    bits: int | None  # the size of a compiled program's integers
    notes: tuple[str, ...]  # the way in words, and then any differences from the picture


def translate(
    graph: Graph | LazyGraph, bits: int = DEFAULT_BITS, recover_source: bool = True
) -> Translation:
    """Without `recover_source`, the result follows the picture even where its source would not."""
    check_bits(bits)
    if recover_source and (recovery := recover(graph)):
        note = f"Recovered the source: every command matches what {recovery.compiler} compiles."
        differences = recovery.differences
        follow = Note(Option("recover_source", False), " gives BF that follows the picture.")
        advice = (follow,) if differences else ()
        return Translation(recovery.source, "recovered", None, (note, *differences, *advice))
    note = f"Compiled the picture's commands, with {bits}-bit integers."
    return Translation(compile_graph(graph, bits), "compiled", bits, (note,))
