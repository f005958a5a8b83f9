"""Slides through white run no command, so neither recovery nor compiling needs to see them."""

from functools import cache

from glassnet.piet.commands import Command
from glassnet.piet.graph import HALT, Graph, LazyGraph, Node


class WithoutSlides:
    """A graph whose edges lead past any slides. An endless round of them is left as a self-loop.

    Nodes are worked out when asked for, so a huge picture costs only what is looked at.
    """

    def __init__(self, graph: Graph | LazyGraph) -> None:
        self._original = cache(graph.node)
        self._nodes: dict[int, Node] = {}
        self._landings = {HALT: HALT}
        self.entry = self._landing(graph.entry)

    def node(self, number: int) -> Node:
        if number not in self._nodes:
            command, value, successors, route = self._original(number)
            self._nodes[number] = Node(command, value, tuple(map(self._landing, successors)), route)
        return self._nodes[number]

    def _landing(self, number: int) -> int:
        slides = set()
        while number not in self._landings and number not in slides:
            node = self._original(number)
            if node.command is not Command.NOOP:
                break
            slides.add(number)
            number = node.successors[0]
        landing = self._landings.get(number, number)
        for slide in slides:
            self._landings[slide] = landing
        return landing
