"""Runs unmodified .hex files on the real V1 and V2 firmware, radio driver included.

bench = Bench(loss=0.1)
board = bench.add(Path("kit/output-0.hex").read_text(), version=1)
bench.run_until(lambda: "output" in board.text(), seconds=5)
"""

import ast
import random

from tests.microbit.rig.chip import SLICE, Chip

BOARD_IDS = {1: 0x9900, 2: 0x9903}
_DEBOUNCE = 0.08  # seconds for the firmware to believe a button


def load_hex(text, version):
    """What a board's USB chip would write to flash, given a universal .hex file."""
    data, segment_address, linear_address, block_start, custom_data = 0x00, 0x02, 0x04, 0x0A, 0x0D
    memory, base, for_this_board = {}, 0, False
    for line in text.split():
        record = bytes.fromhex(line.removeprefix(":"))
        assert sum(record) % 256 == 0, f"bad checksum in {line}"
        kind, content = record[3], record[4:-1]
        if kind in (segment_address, linear_address):
            base = int.from_bytes(content) << (16 if kind == linear_address else 4)
        elif kind == block_start:
            for_this_board = int.from_bytes(content[:2]) == BOARD_IDS[version]
        elif kind in (data, custom_data) and for_this_board:
            memory[base + int.from_bytes(record[1:3])] = content
    return _joined(memory)


def _joined(pieces):
    runs, end = {}, None
    for address, content in pieces.items():
        if address != end:
            run = runs[address] = bytearray()
        run += content
        end = address + len(content)
    return {address: bytes(run) for address, run in runs.items()}


class Board:
    def __init__(self, bench, memory, version):
        self.bench, self.version = bench, version
        self.chip = Chip(version, memory, bench.random)
        self.powered = True

    def unplug(self):
        self.powered = False

    def plug_in(self):
        """Start afresh, from whatever the flash held when the power went."""
        self.chip = Chip(self.version, self.chip.flash(), self.bench.random)
        self.powered = True

    def hold(self, button):
        self.chip.pins &= ~(1 << self.chip.model.button_pins[button])

    def release(self, button):
        self.chip.pins |= 1 << self.chip.model.button_pins[button]
        self.bench.run(_DEBOUNCE)

    def press(self, button):
        self.hold(button)
        self.bench.run(_DEBOUNCE)
        self.release(button)

    def type(self, data):
        self.chip.typed.extend(data)

    def text(self):
        """Everything printed since the board was plugged in."""
        return self.chip.printed.decode(errors="replace").replace("\r\n", "\n").lstrip("\0")

    def lines(self, word):
        """The rest of each complete line that starts with this word."""
        complete = self.text().split("\n")[:-1]
        return [line.removeprefix(word + " ") for line in complete if line.startswith(word + " ")]

    def evaluate(self, expression):
        """Stop the program with Ctrl-C, and put a question to MicroPython's prompt."""
        if not self.text().endswith(">>> "):
            self.type(b"\x03")
            self._run_alone_until(b">>> ")
        start = len(self.text())
        for character in expression.encode():
            self.type([character])
            self._run_alone_until(bytes([character]))
        self.type(b"\r")
        self._run_alone_until(b"\n>>> ")
        answer = self.text()[start:].split("\n", 1)[1].removesuffix(">>> ")
        assert not answer.startswith("Traceback"), answer
        return ast.literal_eval(answer)

    def leds(self):
        """The display as five rows of digits. This stops the program."""
        self.evaluate("from microbit import display; 0")
        digits = "".join(
            map(str, self.evaluate("[display.get_pixel(i%5,i//5) for i in range(25)]"))
        )
        return ":".join(digits[start : start + 5] for start in range(0, 25, 5))

    def _run_alone_until(self, ending):
        """Time stands still for the other boards, so that they do not miss this one."""
        printed, start = self.chip.printed, len(self.chip.printed)
        for _ in range(round(5e6 / SLICE)):
            self.chip.run_slice()
            if printed.endswith(ending, start):
                return
        raise AssertionError(f"No {ending} after {self.text()[-400:]}")


class Bench:
    """Boards side by side. Packets that share a channel and a slice of time destroy each other."""

    def __init__(self, loss=0.0, seed=0):
        self.loss = loss
        self.random = random.Random(seed)
        self.boards = []
        self.slices = 0
        self.sent = []

    @property
    def now(self):
        return self.slices * SLICE / 1e6

    def add(self, hex_text, version):
        self.boards.append(Board(self, load_hex(hex_text, version), version))
        return self.boards[-1]

    def broadcast(self, tuning, packet):
        for board in self.boards:
            if board.powered and self.random.random() >= self.loss:
                board.chip.radio.hear(tuning, packet)

    def run(self, seconds):
        for _ in range(round(seconds * 1e6 / SLICE)):
            self._run_slice()

    def run_until(self, condition, seconds):
        """Give the board time that it took, or fail with what the boards printed."""
        start = self.now
        while not condition():
            printed = [board.text()[-400:] for board in self.boards]
            assert "Error" not in "".join(printed), f"A program crashed: {printed}"
            assert self.now - start < seconds, f"Nothing after {seconds} s: {printed}"
            self.run(0.005)
        return self.now - start

    def _run_slice(self):
        self.slices += 1
        in_the_air = []
        for board in self.boards:
            if board.powered:
                board.chip.run_slice()
                if outbox := board.chip.radio.outbox:
                    in_the_air.append(outbox.pop(0))
        self.sent += in_the_air
        for tuning, packet in in_the_air:
            if sum(other[0] == tuning[0] for other, _ in in_the_air) == 1:
                self.broadcast(tuning, packet)
