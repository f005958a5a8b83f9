"""Runs Brainfuck: 8-bit wrapping cells, a tape open at both ends, and streamed input and output."""

from io import BufferedIOBase
from typing import BinaryIO, NamedTuple, cast, get_args

import numpy as np
from numpy.typing import NDArray

from glassnet.errors import GlassnetError
from glassnet.piet.brainfuck.loop import STATE, UNCHANGED, Pause, resume
from glassnet.piet.brainfuck.optimiser import optimise
from glassnet.piet.brainfuck.parser import EndOfInput, parse

MAX_TAPE_REACH = 2**26
"""How many cells the pointer may go to either side of its start."""

# Compiled code cannot see Ctrl-C, so it hands back after this many steps: some hundredths of a
# second at most. Waiting output is written then too.
_STEPS_A_SLICE = 2**24
_BUFFER_SIZE = 2**16


class Outcome(NamedTuple):
    steps: int  # source commands carried out, as a plain interpreter would count them
    halted: bool  # False if `max_steps` ended the run


def run(
    source: str,
    stdin: BinaryIO,
    stdout: BinaryIO,
    *,
    eof: EndOfInput = "0",
    max_steps: int | None = None,
) -> Outcome:
    """Run a program. `stdin` is read only when the program asks for a byte that has not come."""
    code = optimise(parse(source))
    states = np.array([_first_state(code, eof)])
    state = states[0]
    # The system lends these pages only as they are touched.
    tape = np.zeros(2 * state["pointer"] + 1, np.uint8)
    given, written = np.empty(0, np.uint8), np.empty(_BUFFER_SIZE, np.uint8)
    while True:
        last_step = int(state["steps"]) + int(code[state["next"]]["steps"]) + _STEPS_A_SLICE
        if max_steps is not None:
            last_step = min(last_step, max_steps)
        pause = resume(code, states, tape, given, written, last_step)
        if state["bytes_written"]:
            stdout.write(written[: state["bytes_written"]].tobytes())
            stdout.flush()
            state["bytes_written"] = 0
        if pause == Pause.NEEDS_INPUT:
            given = np.array(bytearray(cast(BufferedIOBase, stdin).read1(_BUFFER_SIZE)), np.uint8)
            state["bytes_read"], state["input_ended"] = 0, len(given) == 0
        elif pause == Pause.OFF_THE_TAPE:
            side = "left" if state["pointer"] < len(tape) // 2 else "right"
            raise GlassnetError(
                f"The program ran off the tape, which ends {MAX_TAPE_REACH:,} cells to the {side}"
                " of the start. Look for a loop that keeps moving."
            )
        elif pause == Pause.HALTED:
            return Outcome(int(state["steps"]), halted=True)
        elif pause == Pause.OUT_OF_STEPS and last_step == max_steps:
            return Outcome(last_step, halted=False)


def _first_state(code: NDArray[np.void], eof: EndOfInput) -> np.void:
    if eof not in get_args(EndOfInput):
        raise GlassnetError(f"eof must be one of {get_args(EndOfInput)}, not {eof!r}.")
    state: np.void = np.zeros(1, STATE)[0]
    state["margin"] = max(np.abs(code[field]).max() for field in ("offset", "added_at"))
    state["pointer"] = state["margin"] + MAX_TAPE_REACH
    state["end_value"] = UNCHANGED if eof == "unchanged" else int(eof)
    return state
