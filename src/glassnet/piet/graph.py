"""A picture's control flow, as a graph of commands.

Where a Piet program goes next depends only on its block, its direction pointer (DP) and its codel
chooser (CC). So every blocked move and white slide can be settled before the program runs.
"""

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


# The codel that a move starts from, with DP (0 to 3, clockwise from right) and CC (0 is left).
_Move: TypeAlias = tuple[int, int, int]


def build_graph(codels: Codels) -> Graph:
    return _Explorer(Blocks(codels)).explore()


class _Explorer:
    def __init__(self, blocks: Blocks) -> None:
        self.blocks = blocks
        self.colours = blocks.colours
        self.ahead = [x + y * blocks.stride for x, y in DIRECTIONS]
        self.moves: list[tuple[_Move, int]] = []  # each with the size of the block that it leaves
        self.numbers: dict[_Move, int] = {}
        self.last_white: dict[tuple[int, int], int] = {}

    def explore(self) -> Graph:
        corner = self.blocks.stride + 1
        if self.colours[corner] == BLACK:
            return Graph([], HALT)
        if self.colours[corner] == WHITE:
            entry = self._number((corner, 0, 0), size=0)
        else:
            entry = self._leave(self.blocks.at(corner), 0, 0)
        # Making a node appends the moves that follow it, until there are no new ones.
        return Graph([self._node(*move, size) for move, size in self.moves], entry)

    def _leave(self, block: int, dp: int, cc: int) -> int:
        """The node for the first of eight tries that is not blocked."""
        exits = self.blocks.exits(block)
        for attempt in range(8):
            codel = exits[2 * dp + cc]
            if self.colours[codel + self.ahead[dp]] != BLACK:
                return self._number((codel, dp, cc), self.blocks.sizes[block])
            if attempt % 2:
                dp = (dp + 1) % 4
            else:
                cc ^= 1
        return HALT

    def _number(self, move: _Move, size: int) -> int:
        number = self.numbers.setdefault(move, len(self.moves))
        if number == len(self.moves):
            if number == MAX_NODES:
                raise GlassnetError(f"The picture is too intricate: over {MAX_NODES:,} moves.")
            self.moves.append((move, size))
        return number

    def _node(self, codel: int, dp: int, cc: int, size: int) -> Node:
        entered = codel + self.ahead[dp]
        command = COMMAND_BETWEEN.get((self.colours[codel], self.colours[entered]))
        if command is None:
            return self._slide(codel, dp, cc)
        block = self.blocks.at(entered)
        if command is Command.POINTER:
            successors = tuple(self._leave(block, (dp + turns) % 4, cc) for turns in range(4))
        elif command is Command.SWITCH:
            successors = (self._leave(block, dp, cc), self._leave(block, dp, cc ^ 1))
        else:
            successors = (self._leave(block, dp, cc),)
        route = (self.blocks.place(codel), self.blocks.place(entered))
        return Node(command, size if command is Command.PUSH else 0, successors, route)

    def _slide(self, codel: int, dp: int, cc: int) -> Node:
        """Cross white in a straight line. When blocked, turn; on retracing a route, halt."""
        route, turns, successor = [codel], set(), HALT
        while (codel, dp) not in turns:
            turns.add((codel, dp))
            codel = self._far_side(codel, dp)
            entered = codel + self.ahead[dp]
            if self.colours[entered] != BLACK:
                route.append(entered)
                successor = self._leave(self.blocks.at(entered), dp, cc)
                break
            route.append(codel)
            dp, cc = (dp + 1) % 4, cc ^ 1
        return Node(Command.NOOP, 0, (successor,), tuple(map(self.blocks.place, route)))

    def _far_side(self, start: int, dp: int) -> int:
        """The last white codel in a straight line from `start`."""
        if (start, dp) not in self.last_white:
            codel, step, colours = start, self.ahead[dp], self.colours
            while colours[codel + step] == WHITE:
                codel += step
            self.last_white[start, dp] = codel
        return self.last_white[start, dp]
