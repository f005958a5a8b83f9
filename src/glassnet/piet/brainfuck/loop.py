"""The compiled loop that carries out instructions. It hands back whenever it needs Python."""

from enum import IntEnum
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from glassnet.engine import Loop
from glassnet.piet.brainfuck.optimiser import INSTRUCTION, Op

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

Bytes = Annotated[NDArray[np.uint8], np.dtype(np.uint8), 1]


class Pause(IntEnum):
    NONE = 0
    HALTED = 1
    OUT_OF_STEPS = 2
    OUTPUT_FULL = 3
    NEEDS_INPUT = 4
    OFF_THE_TAPE = 5


@Loop
def resume(
    code: Annotated[NDArray[np.void], INSTRUCTION, 1],
    states: Annotated[NDArray[np.void], STATE, 1],
    tape: Bytes,
    given: Bytes,
    written: Bytes,
    last_step: int,
) -> Pause:
    """Run on from the one state in `states`, and update it.

    Nothing is read or written past `last_step`. Other work may run on to the next jump.
    """
    state = states[0]
    index, pointer, steps = state["next"], state["pointer"], state["steps"]
    first_cell, last_cell = state["margin"], len(tape) - 1 - state["margin"]
    pause = Pause.NONE
    while first_cell <= pointer <= last_cell:
        # Unsigned indices spare Numba the test for Python's negative ones.
        now = code[np.uint64(index)]
        op, cell = now["op"], np.uint64(pointer + now["offset"])
        if op >= Op.WRITE:
            spare_steps = last_step - steps - now["steps"]
            pause = _pause_before(op, state, spare_steps, len(given), len(written))
            if pause != Pause.NONE:
                break
        steps += now["steps"]
        if now["added"]:
            tape[np.uint64(pointer + now["added_at"])] += now["added"]
        index += 1
        if op == Op.DRAIN:
            if tape[cell]:
                turns = tape[cell] * now["amount"] & 255
                tape[cell] = 0
                steps += turns * now["steps_a_turn"]
                while index < now["jump"]:
                    spread = code[np.uint64(index)]
                    tape[np.uint64(pointer + spread["offset"])] += turns * spread["amount"]
                    index += 1
            index = now["jump"]
        elif op == Op.OPEN or op == Op.CLOSE:
            pointer += now["offset"]
            if (tape[cell] == 0) == (op == Op.OPEN):
                index = now["jump"]
                # This test also keeps the jump a real branch, which the processor can predict.
                if steps > last_step:
                    pause = Pause.OUT_OF_STEPS
                    break
        elif op == Op.SCAN:
            pointer += now["offset"]
            while first_cell <= pointer <= last_cell and tape[np.uint64(pointer)]:
                pointer += now["amount"]
                steps += now["steps_a_turn"]
        elif op == Op.WRITE:
            written[state["bytes_written"]] = tape[cell]
            state["bytes_written"] += 1
        elif op == Op.READ:
            if state["bytes_read"] < len(given):
                tape[cell] = given[state["bytes_read"]]
                state["bytes_read"] += 1
            elif state["end_value"] != UNCHANGED:
                tape[cell] = state["end_value"]
        elif op == Op.HALT:
            pause = Pause.HALTED
            break
    state["next"], state["pointer"], state["steps"] = index, pointer, steps
    return pause if first_cell <= pointer <= last_cell else Pause.OFF_THE_TAPE


def _pause_before(op: int, state: np.void, spare_steps: int, given: int, room: int) -> Pause:
    """What holds up a WRITE, READ or HALT. `given` and `room` are the buffers' lengths."""
    if spare_steps < 0:
        return Pause.OUT_OF_STEPS
    if op == Op.WRITE and state["bytes_written"] == room:
        return Pause.OUTPUT_FULL
    if op == Op.READ and state["bytes_read"] == given and not state["input_ended"]:
        return Pause.NEEDS_INPUT
    return Pause.NONE
