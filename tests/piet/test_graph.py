"""The graph, against a walker that follows the specification codel by codel."""

import io
from itertools import islice

import numpy as np
import pytest

from glassnet.data.codels import BLACK, WHITE
from glassnet.errors import GlassnetError
from glassnet.piet.commands import Command
from glassnet.piet.graph import HALT, LazyGraph
from glassnet.piet.interpreter import run
from tests.piet.painting import build_graph, grid, random_painting, strip

AHEAD = [(1, 0), (0, 1), (-1, 0), (0, -1)]
# The specification's table: for each DP, how the edge is found, then CC's left and right codel.
CHOICES = [
    [lambda x, y: (x, -y), lambda x, y: (x, y)],
    [lambda x, y: (y, x), lambda x, y: (y, -x)],
    [lambda x, y: (-x, y), lambda x, y: (-x, -y)],
    [lambda x, y: (-y, -x), lambda x, y: (-y, x)],
]


class Walker:
    def __init__(self, codels):
        self.colours = {(x, y): int(colour) for (y, x), colour in np.ndenumerate(codels)}
        self.dp = self.cc = 0

    def colour(self, place):
        return self.colours.get(place, BLACK)

    def beyond(self, place):
        return place[0] + AHEAD[self.dp][0], place[1] + AHEAD[self.dp][1]

    def block(self, place):
        found = [place]
        for x, y in found:
            around = [(x + dx, y + dy) for dx, dy in AHEAD]
            found += [p for p in around if self.colour(p) == self.colour(place) and p not in found]
        return found

    def leave(self, block):
        for attempt in range(8):
            onward = self.beyond(max(block, key=lambda p: CHOICES[self.dp][self.cc](*p)))
            if self.colour(onward) != BLACK:
                return onward
            self.dp, self.cc = (self.dp + attempt % 2) % 4, (self.cc + attempt + 1) % 2
        return None

    def slide(self, place):
        seen = set()
        while self.colour(place) == WHITE:
            if (place, self.dp) in seen:
                return None
            seen.add((place, self.dp))
            if self.colour(self.beyond(place)) == BLACK:
                self.dp, self.cc = (self.dp + 1) % 4, 1 - self.cc
            else:
                place = self.beyond(place)
        return place

    def commands(self, rng):
        """(command, value pushed), with POINTER and SWITCH given random values."""
        place = (0, 0) if self.colour((0, 0)) != BLACK else None
        while place:
            if self.colour(place) == WHITE:
                yield Command.NOOP, 0
                place = self.slide(place)
                continue
            block, before = self.block(place), self.colour(place)
            if (place := self.leave(block)) and (after := self.colour(place)) != WHITE:
                command = Command((after // 3 - before // 3) % 6 * 3 + (after - before) % 3)
                yield command, len(block) if command is Command.PUSH else 0
                if command is Command.POINTER:
                    self.dp = (self.dp + rng.integers(4)) % 4
                elif command is Command.SWITCH:
                    self.cc = (self.cc + rng.integers(2)) % 2


def graph_commands(graph, rng):
    number = graph.entry
    while number != HALT:
        command, value, successors, _ = graph.node(number)
        yield command, value
        number = successors[rng.integers(len(successors)) if len(successors) > 1 else 0]


def test_random_pictures_are_walked_as_the_specification_says():
    for seed in range(400):
        codels = random_painting(seed)
        wanted = list(islice(Walker(codels).commands(np.random.default_rng(seed)), 40))
        for graph in (build_graph(codels), LazyGraph(codels)):
            assert list(islice(graph_commands(graph, np.random.default_rng(seed)), 40)) == wanted


@pytest.mark.parametrize(
    ("picture", "steps"),
    [("nr", 0), ("##  nr", 0), ("..", 1), (".. ..\n.. ..", 1), ("nr .. ..\n## .. ..", 1)],
    ids=["one block", "starts on black", "one white", "all white", "trapped in white"],
)
def test_pictures_with_nowhere_to_go_halt(picture, steps):
    outcome = run(build_graph(grid(picture)), io.BytesIO(), io.BytesIO(), max_steps=100)
    assert (outcome.steps, outcome.halted) == (steps, True)


def test_a_slide_turns_where_it_is_blocked():
    graph = build_graph(grid("nr .. ..\n## ## ..\n## ## nb"))
    assert graph.nodes[graph.entry].route == ((0, 0), (2, 0), (2, 2))


def test_blocks_that_touch_only_at_a_corner_are_separate():
    graph = build_graph(grid("lr nr\n## lr"))
    assert graph.nodes[graph.entry][:2] == (Command.PUSH, 1)


def test_too_many_moves_are_refused():
    with pytest.raises(GlassnetError, match="limit is 10 moves"):
        LazyGraph(strip(*[1] * 20), max_nodes=10).whole()
