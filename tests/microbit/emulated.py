"""Kits on the real firmware: what the tests and benchmarks/microbit.py both do with them."""

import itertools
import struct

from glassnet.microbit.hexfile import universal_hex
from tests.microbit.models import settings_of
from tests.microbit.rig import Bench

XOR_PRESSES = (("input-0", [1, 0]), ("input-1", [1, 1]), ("input-0", [0, 1]))


def with_ballast(files, size=1024):
    """The same program on a board that has this much less heap, even while it compiles."""
    return files | {"main.py": b"ballast = bytearray(%d)\n" % size + files["main.py"]}


def plug_in(bench, kit, versions, ballast=0):
    """The kit's boards, which are of these versions in turn."""
    return {
        name: bench.add(universal_hex(with_ballast(files, ballast) if ballast else files), version)
        for (name, files), version in zip(kit.boards.items(), itertools.cycle(versions))
    }


def answer_after_press(pressed, output, button="a"):
    """The next values that `output` prints, and the seconds since the button went down."""
    before = len(output.lines("output"))
    pressed.hold(button)
    seconds = output.bench.run_until(lambda: len(output.lines("output")) > before, seconds=10)
    pressed.release(button)
    return [float(value) for value in output.lines("output")[-1].split()], seconds


def play_xor(boards):
    """Each row, with the value that the output board printed and the seconds that it took."""
    output = boards["output-0"]
    output.bench.run_until(lambda: output.lines("output"), seconds=10)
    yield [0, 0], float(output.lines("output")[-1]), 0
    for name, row in XOR_PRESSES:
        (value,), seconds = answer_after_press(boards[name], output)
        yield row, value, seconds


def saved_weights(board):
    """The lesson and weights in a learning board's file. This stops its program."""
    record = board.evaluate("open('a','rb').read()")
    lesson, *weights = struct.unpack(f"<i{len(record) // 4 - 1}f", record)
    return lesson, weights


def works_alone(files, ballast):
    """Whether a neuron board on a V1 passes a value on, with the bench playing its neighbours."""
    settings, bench = settings_of(files), Bench()
    board = bench.add(universal_hex(with_ballast(files, ballast)), version=1)
    bench.run(0.7)
    is_learning = settings["ROLE"].startswith("learning")
    slots = settings["HIDDEN"] if is_learning else 1
    # Lessons up to one that is saved, or a pattern of inputs too long for a small int.
    for tag in (10_000, 10_001, 10_200) if is_learning else (2**62 - 1,):
        for sender in settings["HEARS"]:
            if sender != settings["ME"]:
                fields = (sender, settings["NETWORK"], 255, tag, *[0.5] * slots)
                bench.broadcast(board.chip.radio.tuning(), struct.pack(settings["PACKET"], *fields))
                bench.run(0.005)
        bench.run(0.05)
    has_spoken = bool(bench.sent or board.lines("output"))
    return has_spoken and "Error" not in board.text()


class EmulatedPort:
    """An emulated board's end of the USB cable, in pyserial's terms."""

    def __init__(self, board):
        self.board, self.taken = board, 0

    def write(self, data):
        self.board.type(data)

    def reset_input_buffer(self):
        self.taken = len(self.board.chip.printed)

    def readline(self):
        printed = self.board.chip.printed
        for _ in range(1000):
            if end := printed.find(b"\n", self.taken) + 1:
                line, self.taken = bytes(printed[self.taken : end]), end
                return line
            self.board.bench.run(0.001)
        return b""
