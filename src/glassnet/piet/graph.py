"""A picture's control flow, as a graph of commands.

Where a Piet program goes next depends only on its block, its direction pointer (DP) and its codel
chooser (CC). So every blocked move and white slide can be settled before the program runs.
"""

from functools import cache
from typing import NamedTuple, TypeAlias

from glassnet.data.codels import BLACK, WHITE, Codels
from glassnet.errors import GlassnetError
from glassnet.piet.blocks import DIRECTIONS, Blocks
from glassnet.piet.commands import COMMAND_BETWEEN, Command

HALT = -1
MAX_NODES = 2_000_000


class Node(NamedTuple):
    """One move from a block into the next, and the command that it runs."""

    command: Command
    value: int  # what PUSH pushes, and 0 for any other command
    successors: tuple[int, ...]
    """Node numbers, or HALT. POINTER has four, for its value mod 4, and SWITCH two, for its value
    mod 2. The first is also where they lead when the stack is empty. The rest have one."""
    route: tuple[tuple[int, int], ...]  # (x, y) of the codel left, turns in white, codel entered


class Graph(NamedTuple):
    nodes: list[Node]  # only those that can be reached
    entry: int  # 0, or HALT if the program cannot make a single move

    def node(self, number: int) -> Node:
        return self.nodes[number]


# The codel that a move starts from, with DP (0 to 3, clockwise from right) and CC (0 is left).
_Move: TypeAlias = tuple[int, int, int]


class LazyGraph:
    """A graph that works out each node when asked. A run meets only a part of most pictures."""

    def __init__(self, codels: Codels, max_nodes: int = MAX_NODES) -> None:
        self._max_nodes = max_nodes
        self._blocks = Blocks(codels)
        self._colours = self._blocks.colours
        self._ahead = [x + y * self._blocks.stride for x, y in DIRECTIONS]
        self._moves: list[tuple[_Move, int]] = []  # each with the size of the block that it leaves
        self._numbers: dict[_Move, int] = {}
        self._last_white: dict[tuple[int, int], int] = {}
        self.entry = self._start(corner=self._blocks.stride + 1)

    def node(self, number: int) -> Node:
        move, size = self._moves[number]
        return self._node(*move, size)

    def whole(self) -> Graph:
        # Making a node appends the moves that follow it, until there are no new ones.
        return Graph([self._node(*move, size) for move, size in self._moves], self.entry)

    def _start(self, corner: int) -> int:
        if self._colours[corner] == BLACK:
            return HALT
        if self._colours[corner] == WHITE:
            return self._number((corner, 0, 0), size=0)
        return self._leave(self._blocks.at(corner), 0, 0)

    def _leave(self, block: int, dp: int, cc: int) -> int:
        """The node for the first of eight tries that is not blocked."""
        for attempt in range(8):
            codel = self._blocks.exit(block, dp, cc)
            if self._colours[codel + self._ahead[dp]] != BLACK:
                return self._number((codel, dp, cc), self._blocks.sizes[block])
            if attempt % 2:
                dp = (dp + 1) % 4
            else:
                cc ^= 1
        return HALT

    def _number(self, move: _Move, size: int) -> int:
        number = self._numbers.setdefault(move, len(self._moves))
        if number == len(self._moves):
            if number == self._max_nodes:
                raise GlassnetError(
                    f"The picture is too intricate: the limit is {number:,} moves between blocks."
                )
            self._moves.append((move, size))
        return number

    def _node(self, codel: int, dp: int, cc: int, size: int) -> Node:
        entered = codel + self._ahead[dp]
        command = COMMAND_BETWEEN.get((self._colours[codel], self._colours[entered]))
        if command is None:
            return self._slide(codel, dp, cc)
        block = self._blocks.at(entered)
        if command is Command.POINTER:
            successors = tuple(self._leave(block, (dp + turns) % 4, cc) for turns in range(4))
        elif command is Command.SWITCH:
            successors = (self._leave(block, dp, cc), self._leave(block, dp, cc ^ 1))
        else:
            successors = (self._leave(block, dp, cc),)
        route = (self._blocks.place(codel), self._blocks.place(entered))
        return Node(command, size if command is Command.PUSH else 0, successors, route)

    def _slide(self, codel: int, dp: int, cc: int) -> Node:
        """Cross white in a straight line. When blocked, turn; on retracing a route, halt."""
        route, turns, successor = [codel], set(), HALT
        while (codel, dp) not in turns:
            turns.add((codel, dp))
            codel = self._far_side(codel, dp)
            entered = codel + self._ahead[dp]
            if self._colours[entered] != BLACK:
                route.append(entered)
                successor = self._leave(self._blocks.at(entered), dp, cc)
                break
            route.append(codel)
            dp, cc = (dp + 1) % 4, cc ^ 1
        return Node(Command.NOOP, 0, (successor,), tuple(map(self._blocks.place, route)))

    def _far_side(self, start: int, dp: int) -> int:
        """The last white codel in a straight line from `start`."""
        if (start, dp) not in self._last_white:
            codel, step, colours = start, self._ahead[dp], self._colours
            while colours[codel + step] == WHITE:
                codel += step
            self._last_white[start, dp] = codel
        return self._last_white[start, dp]


class WithoutSlides:
    """A graph whose edges lead past slides, which run no command. An endless one is a self-loop.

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
