"""The micro:bit's targets at full size, in the simulator and on the real firmware.

Usage: python -m benchmarks.microbit [PART...]

Every time is board time, so the figures do not depend on this computer's speed.
"""

import functools
import itertools
import statistics
import sys
from collections import Counter
from collections.abc import Callable

import numpy as np

from glassnet.data.pictures.idx import MNIST_FOLDER, read_split
from glassnet.microbit import usb
from glassnet.microbit.building import build_kits, logger_kit
from glassnet.microbit.kit import Kit
from glassnet.microbit.simulator.player import run_trials
from glassnet.microbit.simulator.room import Room
from glassnet.model import load
from tests.microbit import emulated, models
from tests.microbit.rig import Bench

xor, counter = functools.cache(models.trained_xor), functools.cache(models.trained_counter)
HEAP_STEP = 256


def firmware_xor() -> bool:
    """Five emulated boards, in two mixes that put each role on each version."""
    errors, times = [], []
    for versions in ([1, 2], [2, 1]):
        boards = emulated.plug_in(Bench(), build_kits(xor(), "neurons", seed=1)[0], versions)
        for row, value, seconds in emulated.play_xor(boards):
            errors.append(abs(value - xor().predict_proba(row)[0, 0]))
            times.append(seconds)
    print(f"Largest error {max(errors):.1e}; slowest answer {max(times):.2f} s")
    return max(errors) <= 1e-4 and max(times) <= 1


def lossy(kits: list[Kit]) -> bool:
    with Room(loss=0.3) as room:
        reports = run_trials(room, kits, changes=1000)
    answers = [answer for report in reports for answer in report.answers[1:]]
    verdicts, times = Counter(a.verdict for a in answers), [a.seconds for a in answers]
    print(
        f"{dict(verdicts)}; median {statistics.median(times):.2f} s, slowest {max(times):.2f} s;"
        f" {room.air.collided / room.air.sent:.1%} of packets collided"
    )
    return verdicts == {"right": 1000 * len(kits)}


def learning() -> bool:
    times, right = [], 0
    for seed in range(20):
        with Room(loss=0.1, seed=seed) as room:
            (report,) = run_trials(room, build_kits(xor(), "neurons", learn=True, seed=seed))
        times.append(report.learning_seconds or np.inf)
        right += [answer.verdict for answer in report.answers] == ["right"] * 4
    print(
        f"{right} of 20 seeds; median {statistics.median(times):.0f} s, slowest {max(times):.0f} s"
    )
    return right == 20 and max(times) <= 600


def firmware_steps() -> bool:
    kit = build_kits(xor(), "neurons", learn=True, seed=1)[0]
    bench = Bench(loss=0.1)
    steps, weights = emulated.learn_steps(kit, emulated.plug_in(bench, kit, [1, 1, 2, 1, 1]), 200)
    start = models.starting_weights(kit)
    hidden, output = models.engine_after(xor(), start[:-1], start[-1], steps)
    error = np.abs(np.subtract(weights, [*hidden, output])).max()
    print(f"After {steps} steps in {bench.now:.0f} s, the weights differ by at most {error:.1e}")
    return bool(error <= 1e-3)


def int8() -> bool:
    """The board's own network.py reads every test digit. A real V1 and V2 then read a few."""
    model, test = models.textbook(), read_split(MNIST_FOLDER, "test")
    kit = build_kits(model, "single")[0]
    with Room() as room:
        board = room.add(kit)["board"]
        room.clock.run(1000)
        outputs = [board.modules["network"].run(image.tobytes()) for image in test.images]
    answers = np.argmax(outputs, axis=1)
    before, after = (np.mean(a == test.labels) for a in (model.predict(test.images), answers))
    print(f"{before:.2%} in floats, {after:.2%} on the board")
    agrees = True
    for version in (1, 2):
        bench = Bench()
        port = emulated.EmulatedPort(emulated.plug_in(bench, kit, [version])["board"])
        usb.ask_for_encoder(port)
        start = bench.now
        names = [usb.send_picture(port, image).name for image in test.images[:10]]
        same = sum(name == str(answer) for name, answer in zip(names, answers, strict=False))
        print(f"V{version}: {same} of 10 the same, in {(bench.now - start) / 10:.2f} s each")
        agrees &= same == 10
    return agrees and before - after <= 0.005


def tiny() -> bool:
    """A real V1 and V2 each read a test digit with the shipped network of convolutions."""
    model, test = load("tiny"), read_split(MNIST_FOLDER, "test")
    kit, right = build_kits(model, "single")[0], True
    for version in (1, 2):
        bench = Bench()
        port = emulated.EmulatedPort(emulated.plug_in(bench, kit, [version])["board"])
        usb.ask_for_encoder(port)
        start, reply = bench.now, usb.send_picture(port, test.images[version])
        print(f"V{version}: {reply} for a {test.labels[version]}, in {bench.now - start:.1f} s")
        right &= reply.name == str(test.labels[version])
    return right


def heap() -> bool:
    """Take ever more of a V1's heap away before a program starts, until it fails."""
    spread = {
        "XOR": build_kits(xor(), "neurons", seed=1)[0],
        "XOR, learning": build_kits(xor(), "neurons", learn=True, seed=1)[0],
        "Counter": build_kits(counter(), "neurons", seed=1)[0],
    }
    alone = {
        "Counter": build_kits(counter(), "single")[0],
        "Digits": build_kits(models.textbook(), "single")[0],
        "Accelerometer": build_kits(models.table_model((3, 128, 64, 3), names="xyz"), "single")[0],
        "Learning": build_kits(xor(), "single", learn=True, seed=1)[0],
        "Logger": logger_kit(),
    }
    spares = []
    for title, kit in spread.items():
        works = {
            n: functools.partial(emulated.works_alone, files) for n, files in kit.boards.items()
        }
        failing = [name for name in works if not works[name](1024)]
        roles = {name.partition("-")[0]: works[name] for name in works}
        spare = {role: spare_heap(work) for role, work in roles.items()}
        print(f"{title}: {len(works) - len(failing)} of {len(works)} boards spare 1 KB; {spare}")
        spares += [0] if failing else spare.values()
    for title, kit in alone.items():
        spares.append(spare_heap(functools.partial(emulated.single_works, kit)))
        print(f"{title}, on one board: {spares[-1]}")
    return min(spares) >= 1024


def spare_heap(works: Callable[[int], bool]) -> int:
    """In bytes, up to 2 KB."""
    return max(itertools.takewhile(works, range(1024, 2049, HEAP_STEP)), default=0)


PARTS: dict[str, Callable[[], bool]] = {
    "firmware-xor": firmware_xor,
    "loss-xor": lambda: lossy(build_kits(xor(), "neurons", seed=1)),
    "loss-teams": lambda: lossy(build_kits(xor(), "neurons", teams=6, seed=1)),
    "loss-counter": lambda: lossy(build_kits(counter(), "neurons", seed=1)),
    "learning": learning,
    "firmware-steps": firmware_steps,
    "int8": int8,
    "tiny": tiny,
    "heap": heap,
}


def main(names: list[str]) -> int:
    missed = []
    for name in names:
        print(f"{name}:")
        if not PARTS[name]():
            missed.append(name)
    print(f"Missed: {', '.join(missed)}" if missed else "Every target is met.")
    return int(bool(missed))


if __name__ == "__main__":
    chosen = sys.argv[1:] or list(PARTS)
    sys.exit(main(chosen) if set(chosen) <= set(PARTS) else f"The parts are {', '.join(PARTS)}.")
