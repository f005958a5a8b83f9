"""Kits on the real firmware: what the tests and benchmarks/microbit.py both do with them."""

import itertools
import re
import struct
from dataclasses import replace

from glassnet.data.pictures.idx import MNIST_FOLDER, read_split
from glassnet.errors import GlassnetError
from glassnet.kinds.recordings import movements
from glassnet.microbit import usb
from glassnet.microbit.hexfile import universal_hex
from tests.microbit.models import settings_of
from tests.microbit.rig import Bench

XOR_PRESSES = (("input-0", [1, 0]), ("input-1", [1, 1]), ("input-0", [0, 1]))
FIRST_LESSON, SAVED_LESSON = 10_000, 10_200


def with_ballast(files, size=1024):
    """The same program on a board that has this much less heap, even while it compiles."""
    main = re.sub(rb"^#.*\n", b"", files["main.py"])  # in case the file system is full
    return files | {"main.py": b"ballast = bytearray(%d)\n" % size + main}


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


def learn_steps(kit, boards, steps):
    """Let the boards learn for about this many steps, and then hold them up.

    Gives the exact number of steps, and each neuron's weights. This stops their programs.
    """
    bench, settings = boards["output-0"].bench, settings_of(kit.boards["output-0"])

    def steps_called():
        packets = (struct.unpack(settings["PACKET"], packet) for _, packet in bench.sent[-20:])
        calls = [tag for sender, _, _, tag, *_ in packets if sender == settings["ME"]]
        return max(calls, default=FIRST_LESSON) - FIRST_LESSON

    bench.run_until(lambda: steps_called() >= steps, seconds=5 + steps / 2)
    boards["input-0"].unplug()
    bench.run(0.3)
    done = steps_called()
    neurons = [board for name, board in boards.items() if not name.startswith("input")]
    return done, [weights_of(board) for board in neurons]


def weights_of(board):
    return board.evaluate("__import__('settings').WEIGHTS")


def play_neighbours(board, settings, tag, is_done):
    """Be every board that this one listens to, until it is done or has crashed."""
    slots = settings["HIDDEN"] if settings["ROLE"].startswith("learning") else 1
    senders = [sender for sender in settings["HEARS"] if sender != settings["ME"]]
    for _ in range(2000):
        fields = (board.bench.random.choice(senders), settings["NETWORK"], 255, tag, *[0.5] * slots)
        board.bench.broadcast(board.chip.radio.tuning(), struct.pack(settings["PACKET"], *fields))
        board.bench.run(0.005)
        if is_done() or "Error" in board.text():
            break
    return is_done() and "Error" not in board.text()


def works_alone(files, ballast):
    """Whether a neuron board on a V1 does its work, with the bench playing its neighbours."""
    settings, bench = settings_of(files), Bench()
    board = bench.add(universal_hex(with_ballast(files, ballast)), version=1)
    role = settings["ROLE"]

    def has_said(tag):
        said = (struct.unpack(settings["PACKET"], packet)[3] for _, packet in bench.sent[-2:])
        return tag in said

    def passes_on(tag):
        return play_neighbours(board, settings, tag, lambda: has_said(tag))

    if role == "learning_output":  # It saves the first lesson, and calls the next once answered.
        return play_neighbours(board, settings, FIRST_LESSON, lambda: has_said(FIRST_LESSON + 1))
    if role.startswith("learning"):
        return all(map(passes_on, (FIRST_LESSON, FIRST_LESSON + 1, SAVED_LESSON)))
    if role == "input":
        others = sum(1 << other for other in settings["HEARS"] if other != settings["ME"])
        return passes_on(others)
    long_pattern = 2**62 - 1  # too long for a small int, so that each takes heap
    if role == "hidden":
        return passes_on(long_pattern)
    return play_neighbours(board, settings, long_pattern, lambda: bool(board.lines("output")))


def single_works(kit, ballast):
    """Whether a V1 runs this kit's one program, and answers some inputs."""
    (board,) = plug_in(Bench(), kit, [1], ballast).values()

    def says(word, times):
        def is_over():
            return len(board.lines(word)) >= times or "Error" in board.text()

        board.bench.run_until(is_over, seconds=60)
        return "Error" not in board.text()

    def answers(count):
        if kit.program == "switches":
            if says("output", count):
                board.press("a")
            return says("output", count + 1)
        if kit.program == "rows":
            if says("sensed", 1):
                board.type(b"-120,40,1000\n")
            return says("answer", count)
        return says("reading", count)

    if kit.program != "pictures":
        return all(map(answers, (1, 2, 3)))
    try:
        images = read_split(MNIST_FOLDER, "test").images[:2]
        return says("picture", 1) and all(usb.send_picture(EmulatedPort(board), i) for i in images)
    except GlassnetError:
        return False


class EmulatedPort:
    """An emulated board's end of the USB cable, in pyserial's terms."""

    def __init__(self, board):
        self.board, self.taken = board, len(board.chip.printed)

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


class Watched:
    """A kit of gestures on the firmware."""

    def __init__(self, kit, version, ballast=1024):
        (self.board,) = plug_in(Bench(), kit, [version], ballast).values()
        self.bench = self.board.bench
        self.bench.run_until(lambda: "ready" in self.board.text(), seconds=10)

    def play(self, readings):
        """The gestures that it names meanwhile."""
        before = len(self.board.lines("gesture"))
        for x, y, z in movements.in_milli_g(readings):
            # How each version's sensor is mounted.
            self.board.chip.acceleration = (-x if self.board.version == 1 else x, -y, z)
            self.bench.run(0.02)
        assert "Error" not in self.board.text(), self.board.text()
        return self.board.lines("gesture")[before:]


def pace_of(kit, readings, version=1):
    """The longest wait for an answer, and the latest that a reading is taken, in milliseconds."""
    files = dict(kit.boards["board"])
    files["sensor.py"] = files["sensor.py"].replace(
        b"        time += 20\n",
        b"        late[0] = max(late[0], microbit.running_time() - time)\n        time += 20\n",
    )
    files["sensor.py"] += b"late = [0]\n"
    files["main.py"] = files["main.py"].replace(
        b"new_gesture()\n",
        b"new_gesture()\n    print('at', gestures.sensor.time, *gestures.sensor.late)\n",
    )
    watched = Watched(replace(kit, boards={"board": files}), version, ballast=0)
    watched.play(readings)
    times = [[*map(int, line.split())] for line in watched.board.lines("at")]
    longest = max(after[0] - before[0] for before, after in itertools.pairwise(times))
    return longest, times[-1][1]
