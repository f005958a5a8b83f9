"""A model of gestures on the real V1 and V2 firmware, with 1 KB of heap set aside."""

import dataclasses

import numpy as np
import pytest

import glassnet
from glassnet.kinds.recordings import board, movements
from glassnet.microbit.building import build_kits, logger_kit
from glassnet.microbit.gestures import capturing
from glassnet.microbit.icons import PICTURES
from glassnet.microbit.simulator.images import Image
from tests.microbit import emulated
from tests.microbit.rig import Bench
from tests.recordings import made_up, unfamiliar_movement, wand

FEATURES = """from array import array
import gestures
from gestures import layers, sensor
with open("readings", "rb") as file:
    for i in range(4):
        sensor.rings.append(array("h", range(%d)))
        file.readinto(sensor.rings[i])
sensor.start, sensor.listen = 7, int
for value in layers.features(sensor):
    print("feature", value)
print("outputs", *layers.run(sensor))
"""


@pytest.mark.parametrize("version", [1, 2])
def test_features_and_outputs_equal_the_computers(version):
    model, others = wand()
    readings = np.resize(others[3].readings, (model.encoder.length, 3))
    (kit,) = build_kits(model, "single", own_main=(FEATURES % len(readings)).encode())
    series = np.roll(np.c_[readings, np.linalg.norm(readings, axis=1)], 7, axis=0)
    kit.boards["board"]["readings"] = (1000 * series.T).round().astype("<i2").tobytes()
    board = emulated.plug_in(Bench(), kit, [version])["board"]
    board.bench.run_until(lambda: board.lines("outputs"), seconds=10)
    found = [float(value) for value in board.lines("feature")]
    assert found == pytest.approx(model.encoder.features([readings])[0], abs=0.001)
    outputs = [float(value) for value in board.lines("outputs")[0].split()]
    assert outputs == pytest.approx(model.predict_proba(readings)[0], abs=0.002)


@pytest.mark.parametrize("version", [1, 2])
def test_a_movement_is_named_once_with_its_icon(version):
    model, others = wand()
    readings = next(r.readings for r in others if r.label == "poke")
    watched = emulated.Watched(build_kits(model, "single")[0], version)
    assert watched.play(np.vstack([readings[[0] * 10], readings, readings[[-1] * 30]])) == ["poke"]
    assert watched.board.evaluate("repr(gestures.icon())") == f"Image('{PICTURES['DUCK']}:')"
    assert watched.play(movements.played(unfamiliar_movement(), 50)) == []


def largest_with(*layers):
    """The longest recordings, the longest names, and the most neurons that are let through."""
    classes = made_up(length=board.LONGEST + 1)
    x = [each[: board.LONGEST] for xs in classes.values() for each in xs]
    y = [name.ljust(80, "é") for name, xs in classes.items() for _ in xs]
    model = glassnet.train(glassnet.from_arrays(x, y), glassnet.Recipe(layers=layers, epochs=20))
    return build_kits(model, "single")[0], np.vstack([x[4], x[5][:40]]), y[4]


@pytest.fixture(scope="module")
def largest():
    rest = board.MOST_NEURONS - board.WIDEST - 3
    return largest_with(glassnet.Dense(board.WIDEST, "tanh"), glassnet.Dense(rest, "gelu"))


def test_the_largest_model_with_a_shortcut_fits_a_v1():
    size = (board.MOST_NEURONS - 3) // 3
    layers = glassnet.Dense(size, "tanh"), glassnet.Dense(size, "gelu"), glassnet.Add(1, "relu")
    kit, shake, name = largest_with(*layers)
    assert emulated.Watched(kit, 1, ballast=768).play(shake) == [board.name_on_board(name)]


def test_the_largest_model_fits_a_v1(largest):
    kit, shake, name = largest
    assert emulated.Watched(kit, 1).play(shake) == [board.name_on_board(name)]


def test_a_v1_answers_twice_a_second_and_misses_no_reading(largest):
    longest_wait, latest_reading = emulated.pace_of(*largest[:2])
    assert longest_wait <= 500
    assert latest_reading < 20


def test_a_gesture_is_recorded_from_the_logger(monkeypatch):
    monkeypatch.setattr(capturing, "COUNTDOWN", 0)
    board = emulated.plug_in(Bench(), logger_kit(), [1])["logger"]
    board.chip.acceleration, times = (-320, 640, 800), []
    port = emulated.EmulatedPort(board)
    readings = capturing.capture(port, 25, lambda text: times.append(board.bench.now))
    assert readings == pytest.approx(np.tile([0.32, -0.64, 0.8], (25, 1)))
    assert board.bench.now - times[-1] == pytest.approx(0.5, abs=0.02)


def test_the_simulators_pictures_are_the_firmwares():
    board = b"""from microbit import Image
for name in dir(Image):
    value = getattr(Image, name)
    print("has", name, repr(value) if isinstance(value, Image) else "")
"""
    kit = dataclasses.replace(logger_kit(), boards={"board": {"main.py": board}})
    board = emulated.plug_in(Bench(), kit, [1])["board"]
    board.bench.run_until(lambda: ">>> " in board.text(), seconds=5)
    for name, picture in (line.split(" ") for line in board.lines("has")):
        assert repr(getattr(Image, name)) == picture or not picture
    sums = [
        "Image.SAD.shift_left(1).shift_down(2).invert()",
        "Image.HEART / 2 + Image.NO * 0.3 - Image.YES",
        "Image('123:45').crop(1, -1, 4, 3)",
        "Image.ALL_CLOCKS[3] + Image.ALL_ARROWS[1]",
    ]
    for expression in sums:
        assert board.evaluate(f"repr({expression})") == repr(eval(expression))
