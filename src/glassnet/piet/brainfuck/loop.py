"""The compiled loop that carries out instructions. It hands back whenever it needs Python."""

from enum import IntEnum

import numpy as np
from numba import njit
from numpy.typing import NDArray

from glassnet.piet.brainfuck.optimiser import Instruction, Op

INSTRUCTION = np.dtype([(field, np.int32) for field in Instruction._fields])

STATE = np.dtype(
    [
        ("next", np.int64),  # the index of the next instruction
        ("pointer", np.int64),
        ("steps", np.int64),
        ("bytes_read", np.int64),
        ("bytes_written", np.int64),
        ("margin", np.int64),  # cells at each end of the tape that only an offset may reach
        ("input_ended", np.bool_),
        ("end_value", np.int64),  # what READ stores after that, or UNCHANGED
    ]
)
UNCHANGED = -1

Bytes = NDArray[np.uint8]


class Pause(IntEnum):
    HALTED = 0
    OUT_OF_STEPS = 1
    OUTPUT_FULL = 2
    NEEDS_INPUT = 3
    OFF_THE_TAPE = 4


@njit(cache=True, nogil=True)
def resume(
    code: NDArray[np.void],
    state: np.void,
    tape: Bytes,
    given: Bytes,
    written: Bytes,
    last_step: int,
) -> Pause:
    """Run on from `state`, and update it. No instruction starts that would pass `last_step`."""
    index, pointer, steps = state["next"], state["pointer"], state["steps"]
    first_cell, last_cell = state["margin"], len(tape) - 1 - state["margin"]
    while True:
        # Unsigned indices spare Numba the test for Python's negative ones.
        now = code[np.uint64(index)]
        op, cell = now["op"], np.uint64(pointer + now["offset"])
        if steps + now["steps"] > last_step:
            pause = Pause.OUT_OF_STEPS
            break
        following = index + 1
        if op == Op.ADD:
            tape[cell] += now["amount"]
        elif op == Op.DRAIN:
            turns = tape[cell] * now["amount"] & 255
            tape[cell] = 0
            following = now["jump"]
            for spread in range(index + 1, following):
                target = code[np.uint64(spread)]
                tape[np.uint64(pointer + target["offset"])] += turns * target["amount"]
            steps += turns * now["steps_a_turn"]
        elif op <= Op.SCAN:
            pointer += now["offset"]
            if op == Op.SCAN:
                while first_cell <= pointer <= last_cell and tape[np.uint64(pointer)]:
                    pointer += now["amount"]
                    steps += now["steps_a_turn"]
            elif (tape[cell] == 0) == (op == Op.OPEN):
                following = now["jump"]
            if not first_cell <= pointer <= last_cell:
                pause = Pause.OFF_THE_TAPE
                break
        elif op == Op.WRITE:
            if state["bytes_written"] == len(written):
                pause = Pause.OUTPUT_FULL
                break
            written[state["bytes_written"]] = tape[cell]
            state["bytes_written"] += 1
        elif op == Op.READ:
            if state["bytes_read"] < len(given):
                tape[cell] = given[state["bytes_read"]]
                state["bytes_read"] += 1
            elif not state["input_ended"]:
                pause = Pause.NEEDS_INPUT
                break
            elif state["end_value"] != UNCHANGED:
                tape[cell] = state["end_value"]
        else:
            steps += now["steps"]
            pause = Pause.HALTED
            break
        index = following
        steps += now["steps"]
    state["next"], state["pointer"], state["steps"] = index, pointer, steps
    return pause
