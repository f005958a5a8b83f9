"""Brainfuck commands to a shorter list of instructions that does the same.

Runs of `+` and `-` become one addition. Moves are folded into the offsets of the instructions
after them, so the pointer moves only at a bracket. Every instruction begins with one addition, so
most additions need no instruction of their own. Two kinds of loop need no jump at all:

    [->++>+<<]   DRAIN the cell, then SPREAD a multiple of its value to each neighbour
    [>>>]        SCAN for a zero
"""

import re
from array import array
from collections import Counter
from enum import IntEnum
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray


class Op(IntEnum):
    """Those from WRITE on may have to pause."""

    ADD = 0  # only what all do first: add `added` to the cell at `added_at`
    DRAIN = 1  # zero the cell at `offset`; its value times `amount` is the number of turns
    SPREAD = 2  # add the last DRAIN's turns times `amount` to the cell at `offset`
    OPEN = 3  # move by `offset`, and go to `jump` if the cell is zero
    CLOSE = 4  # move by `offset`, and go to `jump` unless the cell is zero
    SCAN = 5  # move by `offset`, and then by `amount` until the cell is zero
    WRITE = 6
    READ = 7
    HALT = 8


# `steps` is how many source commands an instruction stands for, and `steps_a_turn` how many more
# for each turn of a DRAIN or SCAN. So a step limit means the same as in a plain interpreter.
_FIELDS = ("op", "offset", "amount", "jump", "added_at", "added", "steps", "steps_a_turn")
INSTRUCTION = np.dtype([(field, np.intc) for field in _FIELDS])

# Any moves, and then: a loop that only adds and moves, a run of additions, or one other command.
_TOKEN = re.compile(r"([<>]*)(\[[-+<>]*\]|[-+]+|.|$)")


def optimise(commands: str) -> NDArray[np.void]:
    """The instructions for balanced `commands`. The last one is HALT."""
    program = _Program()
    program.extend(commands)
    program.emit(Op.HALT)
    return np.frombuffer(program.fields, INSTRUCTION)


class _Program:
    def __init__(self) -> None:
        self.fields = array("i")  # a long program would need five times the memory as tuples
        self._offset = 0  # moves that the pointer has yet to make
        self._addition = (0, 0)  # an offset and an amount, waiting for the next instruction
        self._steps = 0  # commands that no instruction has yet been charged for
        self._open_loops: list[int] = []

    def __len__(self) -> int:
        return len(self.fields) // len(_FIELDS)

    def extend(self, commands: str) -> None:
        for match in _TOKEN.finditer(commands):
            moves, token = match.groups()
            self._offset += _net(moves, ">")
            self._steps += len(moves)
            if token.startswith(("+", "-")):
                if self._addition != (0, 0):
                    self.emit(Op.ADD)
                self._addition = (self._offset, _net(token, "+"))
                self._steps += len(token)
            elif len(token) > 1:
                self._innermost_loop(token[1:-1])
            elif token:
                self._command(token)

    def emit(self, op: Op, amount: int = 0, jump: int = 0, steps_a_turn: int = 0) -> None:
        self.fields.extend(
            (op, self._offset, amount, jump, *self._addition, self._steps, steps_a_turn)
        )
        self._addition, self._steps = (0, 0), 0
        if op in (Op.OPEN, Op.CLOSE, Op.SCAN):
            self._offset = 0

    def _command(self, command: str) -> None:
        self._steps += 1
        if command == "[":
            self._open_loops.append(len(self))
            self.emit(Op.OPEN)
        elif command == "]":
            start = self._open_loops.pop()
            self.emit(Op.CLOSE, jump=start + 1)
            self.fields[start * len(_FIELDS) + _FIELDS.index("jump")] = len(self)
        else:
            self.emit(Op.WRITE if command == "." else Op.READ)

    def _innermost_loop(self, body: str) -> None:
        shift, own_change, other_changes = _effect(body)
        if shift == 0 and own_change % 2:
            self._drain(own_change, other_changes, steps_a_turn=len(body) + 1)
        elif shift and not own_change and not other_changes:
            self._steps += 1
            self.emit(Op.SCAN, amount=shift, steps_a_turn=len(body) + 1)
        else:
            self._command("[")
            self.extend(body)
            self._command("]")

    def _drain(self, own_change: int, others: dict[int, int], steps_a_turn: int) -> None:
        # An odd change has an inverse modulo 256, so the loop ends whatever the cell holds.
        turns_a_unit = pow(-own_change, -1, 256)
        end = len(self) + 1 + len(others)
        self._steps += 1
        self.emit(Op.DRAIN, amount=turns_a_unit, jump=end, steps_a_turn=steps_a_turn)
        for offset, change in others.items():
            self.fields.extend((Op.SPREAD, self._offset + offset, change, 0, 0, 0, 0, 0))


def _net(run: str, up: str) -> int:
    """How many more of `run` are the command `up` than its opposite."""
    return 2 * run.count(up) - len(run)


@lru_cache(maxsize=4096)
def _effect(body: str) -> tuple[int, int, dict[int, int]]:
    """What one turn does: the move, the change to the first cell, and the other changes."""
    changes: Counter[int] = Counter()
    shift = 0
    for moves, additions in _TOKEN.findall(body):
        shift += _net(moves, ">")
        changes[shift] += _net(additions, "+")
    own_change = changes.pop(0, 0) % 256
    return shift, own_change, {at: change % 256 for at, change in changes.items() if change % 256}
