"""Brainfuck as its definition reads, a command at a time, to judge the optimised interpreter."""

from collections import defaultdict
from typing import NamedTuple


class Run(NamedTuple):
    output: bytes
    steps: int
    halted: bool
    leftmost: int


def run_plainly(source, given=b"", eof="0", max_steps=10**7):
    partner, unclosed = {}, []
    for index, command in enumerate(source):
        if command == "[":
            unclosed.append(index)
        elif command == "]":
            partner[index] = unclosed.pop()
            partner[partner[index]] = index
    tape, given, output = defaultdict(int), iter(given), bytearray()
    index = pointer = steps = leftmost = 0
    while index < len(source) and steps < max_steps:
        command = source[index]
        if command in "<>":
            pointer += 1 if command == ">" else -1
            leftmost = min(leftmost, pointer)
        elif command in "+-":
            tape[pointer] = (tape[pointer] + (1 if command == "+" else -1)) % 256
        elif command == ".":
            output.append(tape[pointer])
        elif command == ",":
            tape[pointer] = next(given, tape[pointer] if eof == "unchanged" else int(eof))
        elif (tape[pointer] == 0) == (command == "["):
            index = partner[index]
        index += 1
        steps += 1
    return Run(bytes(output), steps, index == len(source), leftmost)
