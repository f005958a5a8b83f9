"""A picture's Brainfuck: from the network, checked by the rules, or from the rules alone."""

from contextlib import suppress
from typing import TYPE_CHECKING

from glassnet.errors import GlassnetError
from glassnet.notes import Option
from glassnet.piet.brainfuck.parser import parse
from glassnet.piet.exact.recovery import recover
from glassnet.piet.exact.translation import Translation, translate
from glassnet.piet.graph import Graph, LazyGraph

if TYPE_CHECKING:  # the exact way starts sooner without the engine
    from glassnet.piet.neural.reading import Reading


class UnreadableError(GlassnetError):
    """The network has no answer that deserves to be printed."""

    def __init__(self, reason: str) -> None:
        self.reason = f"The network cannot read this picture: {reason}."
        super().__init__(f"{self.reason} Try ", Option("method", "exact"), ".")


def neural_answer(reading: "Reading", graph: Graph | LazyGraph) -> Translation:
    """The network's reading, unchanged. The graph only says how far it can be trusted."""
    recovery = recover(graph)
    if recovery and recovery.source == reading.brainfuck:
        note = f"Read by the network, and verified as the work of {recovery.compiler}."
        notes = (note, *recovery.differences)
        return Translation(reading.brainfuck, "neural", None, notes, reading.confidence)
    if fault := _fault(reading):
        raise UnreadableError(fault)
    doubt = (
        "the picture's commands spell another program, which the exact method recovers"
        if recovery
        else "the picture is not exactly what a known compiler makes"
    )
    note = f"Read by the network, but unverified: {doubt}."
    return Translation(reading.brainfuck, "neural", None, (note,), reading.confidence, False)


def best_answer(
    reading: "Reading", graph: Graph | LazyGraph, bits: int | None = None
) -> Translation:
    """A user's network may know a compiler that the rules do not. If it fails, they take over."""
    with suppress(UnreadableError):
        answer = neural_answer(reading, graph)
        if answer.verified or not recover(graph):
            return answer
    return translate(graph, bits)


def _fault(reading: "Reading") -> str | None:
    if not reading.is_familiar:
        return "it is unlike the compiled BF that the network learned from"
    if not reading.symbols:
        return "it finds no commands"
    try:
        parse(reading.brainfuck)
    except GlassnetError:
        return "the brackets that it finds do not balance"
    return None
