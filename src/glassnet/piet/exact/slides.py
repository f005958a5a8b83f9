"""Slides through white run no command, so neither recovery nor compiling needs to see them."""

from glassnet.piet.commands import Command
from glassnet.piet.graph import HALT, Graph


def without_slides(graph: Graph) -> Graph:
    """Make every edge lead past any slides. An endless round of them is left as one self-loop."""
    landings = {HALT: HALT}

    def landing(start: int) -> int:
        number = start
        passed = set()
        while number not in landings and number not in passed:
            passed.add(number)
            if graph.nodes[number].command is Command.NOOP:
                number = graph.nodes[number].successors[0]
        landings.update(dict.fromkeys(passed, landings.get(number, number)))
        return landings[start]

    nodes = [node._replace(successors=tuple(map(landing, node.successors))) for node in graph.nodes]
    return Graph(nodes, landing(graph.entry))
