"""A bounded run, recorded step by step so that it can be played back."""

import io
from typing import NamedTuple

from glassnet.errors import GlassnetError
from glassnet.piet.actions import Limits
from glassnet.piet.graph import Graph
from glassnet.piet.interpreter import run

MAX_STEPS = 500_000
MAX_FRAMES = 30_000
MAX_OUTPUT = 100_000  # bytes
LIMITS = Limits(stack=10_000, integer_bits=2_048)
STACK_SHOWN = 8


class Frame(NamedTuple):
    """How things stand between two steps."""

    written: int  # bytes of output so far
    height: int  # of the stack
    top: list[int]  # its uppermost values, the top one last


class Replay(NamedTuple):
    path: list[int]  # the nodes of the first steps
    frames: list[Frame]  # one before each of those steps, and one at the very end of the run
    output: bytes
    steps: int
    fault: str | None  # why the run stopped, unless the program ended by itself
    bits: int  # that a signed integer needs, to hold each of its numbers


def record(graph: Graph, given: bytes) -> Replay:
    output, steps, fault, largest = io.BytesIO(), 0, None, 0
    stack: list[int] = []
    path: list[int] = []
    frames: list[Frame] = []

    def frame() -> Frame:
        return Frame(output.tell(), len(stack), stack[-STACK_SHOWN:])

    def visit(node: int) -> None:
        nonlocal steps, largest
        largest = max(largest, stack[-1], ~stack[-1]) if stack else largest
        if steps == MAX_STEPS:
            raise GlassnetError(f"The program was still running after {MAX_STEPS:,} steps.")
        if output.tell() > MAX_OUTPUT:
            raise GlassnetError(f"The output grew past the limit of {MAX_OUTPUT:,} bytes.")
        if steps < MAX_FRAMES:
            path.append(node)
            frames.append(frame())
        steps += 1

    try:
        run(graph, io.BytesIO(given), output, limits=LIMITS, visit=visit, stack=stack)
    except GlassnetError as error:
        fault = str(error)
    bits = max(largest, *stack[-1:], *(~top for top in stack[-1:]), 0).bit_length() + 1
    return Replay(path, [*frames, frame()], output.getvalue(), steps, fault, bits)
