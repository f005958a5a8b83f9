"""Seeded random programs and inputs: the translation must print what the interpreter prints."""

import io
from random import Random

from glassnet.errors import GlassnetError
from glassnet.piet import interpreter
from glassnet.piet.exact.machine.dispatch import overflow_message
from glassnet.piet.exact.translation import compile_graph
from tests.piet.exact.programs import random_graph, random_input, random_picture, run_brainfuck
from tests.piet.painting import build_graph

MAX_STEPS = 400


def expected_output(graph, given, bits):
    """The picture's output, up to any value that outgrows `bits`. None if it does not halt."""

    def run(steps):
        output = io.BytesIO()
        outcome = interpreter.run(graph, io.BytesIO(given), output, max_steps=steps)
        return outcome, output.getvalue()

    try:
        whole, output = run(MAX_STEPS)
    except GlassnetError:  # a number too large even for the interpreter
        return None
    if not whole.halted:
        return None
    for steps in range(1, whole.steps + 1):
        outcome, so_far = run(steps)
        if any(not -(2 ** (bits - 1)) <= value < 2 ** (bits - 1) for value in outcome.stack[-1:]):
            return so_far + overflow_message(bits)
    return output


def compare(make_graph, seeds):
    """Check each seed's program on three inputs, and count the runs that printed something."""
    printing = 0
    for seed in seeds:
        random = Random(seed)
        graph, bits = make_graph(random), random.choice([8, 12, 16, 32])
        inputs = [random_input(random) for _ in range(3)]
        cases = [(given, expected_output(graph, given, bits)) for given in inputs]
        cases = [(given, expected) for given, expected in cases if expected is not None]
        translation = compile_graph(graph, bits) if cases else ""
        for given, expected in cases:
            assert run_brainfuck(translation, given) == expected, f"seed {seed}"
            printing += bool(expected)
    return printing


def test_random_pictures():
    assert compare(lambda random: build_graph(random_picture(random)), range(1500)) > 250


def test_random_graphs():
    assert compare(random_graph, range(200)) > 350
