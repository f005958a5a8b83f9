"""Finds the Brainfuck that a picture was compiled from.

First a source is read off one path through the graph. That is only a guess, as another path could
hold anything. So the guess is expanded into the graph that its compiler would give, and the two
are compared along every edge that a run could take.
"""

from typing import NamedTuple

from glassnet.piet.commands import Command
from glassnet.piet.exact.differences import bf2piet_differences
from glassnet.piet.exact.patterns import BF2PIET, GLASSNET, CompilerName, Dialect
from glassnet.piet.graph import HALT, Graph, LazyGraph, Node, WithoutSlides
from glassnet.piet.templates import Fork, GoTo, Label, Pattern


class Recovery(NamedTuple):
    source: str
    compiler: CompilerName

    @property
    def differences(self) -> tuple[str, ...]:
        """A sentence for each way in which the picture will, or may, depart from its source."""
        return bf2piet_differences(self.source) if self.compiler == BF2PIET.name else ()


def recover(graph: Graph | LazyGraph) -> Recovery | None:
    """The source, if the whole graph is what a known compiler makes of it."""
    commands = WithoutSlides(graph)
    for dialect in (GLASSNET, BF2PIET):
        source = _guess(commands, dialect)
        if source is not None and _Expansion(source, dialect).matches(commands):
            return Recovery(source, dialect.name)
    return None


def _guess(graph: WithoutSlides, dialect: Dialect) -> str | None:
    """Read patterns off the path that enters each loop, and then leaves by the way past it."""
    paths = {command: _straight_path(pattern) for command, pattern in dialect.patterns.items()}
    prelude = _follow(graph, graph.entry, _straight_path(dialect.prelude))
    if prelude is None:
        return None
    number, source, seen = prelude.successors[0], [], set()
    ways_past: list[int] = []
    while number != HALT:
        found = (
            (command, last) for command in paths if (last := _follow(graph, number, paths[command]))
        )
        command, last = next(found, ("", None))
        if last is None or number in seen or (command == "]" and not ways_past):
            return None
        seen.add(number)
        source.append(command)
        if command == "[":
            ways_past.append(last.successors[1])
        number = ways_past.pop() if command == "]" else last.successors[0]
    return None if ways_past else "".join(source)


def _straight_path(pattern: Pattern) -> list[tuple[Command, int]]:
    """The commands that a pattern runs if every fork goes straight on."""
    path, place = [], 0
    while place < len(pattern):
        piece = pattern[place]
        if isinstance(piece, GoTo):
            place = pattern.index(Label(piece.label))
        elif not isinstance(piece, Label):
            path.append(_command_of(piece))
        place += 1
    return path


def _follow(graph: WithoutSlides, number: int, path: list[tuple[Command, int]]) -> Node | None:
    """The last node of `path`, if that is what runs from node `number` on."""
    node = None
    for expected in path:
        if not _runs(graph, number, expected):
            return None
        node = graph.node(number)
        number = node.successors[0]
    return node


def _runs(graph: WithoutSlides, number: int, expected: tuple[Command, int]) -> bool:
    if number == HALT:
        return False
    node = graph.node(number)
    return (node.command, node.value) == expected


def _command_of(piece: Command | int | Fork) -> tuple[Command, int]:
    if isinstance(piece, Fork):
        return piece.command, 0
    return (piece, 0) if isinstance(piece, Command) else (Command.PUSH, piece)


class _Expansion:
    """A source as its compiler writes it: a row of pieces, each with the scope of its labels."""

    def __init__(self, source: str, dialect: Dialect) -> None:
        self.pieces = [(piece, -1) for piece in dialect.prelude]
        unclosed = []
        for position, command in enumerate(source):
            if command == "[":
                unclosed.append(position)
            scope = unclosed.pop() if command == "]" else position
            self.pieces += [(piece, scope) for piece in dialect.patterns[command]]
        self.labels = {
            (piece.name, scope): place
            for place, (piece, scope) in enumerate(self.pieces)
            if isinstance(piece, Label)
        }

    def matches(self, graph: WithoutSlides) -> bool:
        """Walk both in step. One piece can stand for two nodes that differ only in their CC."""
        waiting = [(0, graph.entry)]
        seen = set(waiting)
        while waiting:
            place, number = waiting.pop()
            if (pairs := self._onward(place, graph, number)) is None:
                return False
            waiting += pairs - seen
            seen |= pairs
        return True

    def _onward(self, place: int, graph: WithoutSlides, number: int) -> set[tuple[int, int]] | None:
        """The pairs of a piece and a node that must agree next, or None if this pair does not."""
        if place == len(self.pieces):
            return set() if number == HALT else None
        piece, scope = self.pieces[place]
        if isinstance(piece, Label):
            return {(place + 1, number)}
        if isinstance(piece, GoTo):
            return {(self.labels[piece.label, scope], number)}
        if not _runs(graph, number, _command_of(piece)):
            return None
        ways = piece.ways if isinstance(piece, Fork) else {0: None}
        return {
            (self.labels[label, scope] if label else place + 1, graph.node(number).successors[way])
            for way, label in ways.items()
        }
