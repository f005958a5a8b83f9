"""Piet programs for tests, and running them both as they are and translated."""

import io

import numpy as np

from glassnet.data.codels import BLACK, WHITE
from glassnet.piet import interpreter
from glassnet.piet.brainfuck import interpreter as brainfuck
from glassnet.piet.commands import Command, colour_after
from glassnet.piet.graph import HALT, Graph, Node

WAYS = {Command.POINTER: 4, Command.SWITCH: 2}


def assemble(text):
    """A graph from words: `7` pushes, `again:` is a label, `switch>a,b` and `noop>a` jump."""
    words, labels = [], {"halt": HALT}
    for word in text.split():
        if word.endswith(":"):
            labels[word[:-1]] = len(words)
        else:
            words.append(word)
    nodes = []
    for number, word in enumerate(words):
        name, _, targets = word.partition(">")
        command = Command.PUSH if name.isdigit() else Command[name.upper()]
        following = [number + 1 if number + 1 < len(words) else HALT] * WAYS.get(command, 1)
        successors = [labels[label] for label in targets.split(",")] if targets else following
        nodes.append(Node(command, int(name) if name.isdigit() else 0, tuple(successors), ()))
    return Graph(nodes, 0)


def random_graph(random):
    """Mostly a straight line, with jumps, and an ending that prints what is on the stack."""
    others = [command.name for command in Command if command is not Command.PUSH]
    phrases = [*others, "in_number", "in_number", "duplicate", "duplicate out_number"]
    length, words = random.randint(3, 30), []
    for place in range(length):
        phrase = random.choice(phrases)
        if random.random() < 0.3:
            phrase = str(random.choice([1, 2, 3, 5, 10, 11, 100, 127]))
        elif random.random() < 0.1:
            phrase = f"{random.randint(1, 8)} {random.randint(1, 12)} roll"
        elif phrase in ("POINTER", "SWITCH", "NOOP"):
            ways = range(WAYS.get(Command[phrase], 1))
            lowest = 0 if random.random() < 0.4 else place + 1
            phrase += ">" + ",".join(f"at{random.randint(lowest, length)}" for _ in ways)
        words.append(f"at{place}: {phrase}")
    return assemble(" ".join(words) + f" at{length}:" + " out_number 32 out_char" * 8)


def random_picture(random):
    """Blotches that grow from their neighbours, so that colour changes favour useful commands."""
    height, width = random.randint(2, 9), random.randint(3, 12)
    useful = [*Command, *[Command.PUSH, Command.IN_NUMBER, Command.OUT_NUMBER, Command.NOOP] * 3]
    codels = np.zeros((height + 3, width + 2), np.uint8) + BLACK
    for y in range(height):
        for x in range(width):
            neighbour = codels[y, x - 1] if x else codels[y - 1, x]
            codels[y, x] = colour_after(int(neighbour) % 18, random.choice(useful))
            if (x or y) and random.random() < 0.15:
                codels[y, x] = random.choice([BLACK, WHITE])
    # Few random pictures ever halt, so each side that can have one gets a trap.
    row, column = random.randrange(height - 1), random.randrange(width - 2)
    codels[row + 1 : row + 2, width] = WHITE
    codels[row : row + 3, width + 1] = 0
    codels[height, column + 1] = WHITE
    codels[height + 1, column : column + 3] = 0
    return codels


def random_input(random):
    words = ["0", "1", "2", "3", "7", "-1", "-4", "+5", "12", "99", "-128", "4000", "-", "x", "é"]
    count = random.randint(0, 14)
    return "".join(random.choice(words) + random.choice(" \n\t ,") for _ in range(count)).encode()


def run_piet(graph, given=b"", **options):
    """What the graph prints, or None if it does not halt in time."""
    output = io.BytesIO()
    outcome = interpreter.run(graph, io.BytesIO(given), output, max_steps=10**6, **options)
    return output.getvalue() if outcome.halted else None


def run_brainfuck(source, given=b"", **options):
    output = io.BytesIO()
    assert brainfuck.run(source, io.BytesIO(given), output, max_steps=10**11, **options).halted
    return output.getvalue()
