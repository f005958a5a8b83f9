"""The whole network on one board, on the real firmware, with 1 KB taken from the heap."""

import itertools
import json

import numpy as np
import pytest

from glassnet.data.columns import CategoryColumn
from glassnet.data.pictures.idx import MNIST_FOLDER, read_split
from glassnet.data.targets.decoders import ClassDecoder
from glassnet.errors import GlassnetError
from glassnet.kinds.tables.encoder import TableEncoder
from glassnet.microbit import usb
from glassnet.microbit.building import build_kits, logger_kit
from glassnet.nn import Add
from glassnet.nn.activations import HIDDEN_ACTIVATIONS
from tests.export.models import hashed_column
from tests.microbit import emulated, models
from tests.microbit.rig import Bench

BOTH = pytest.mark.parametrize("version", [1, 2])


def start(model, version, first_word, **options):
    kit = build_kits(model, "single", seed=1, **options)[0]
    board = emulated.plug_in(Bench(), kit, [version], ballast=1024)["board"]
    board.bench.run_until(lambda: "\n" in board.text().partition(first_word)[2], seconds=30)
    return board


def reply(board, line):
    before = len(board.text())
    board.type(line.encode() + b"\r\n")
    board.bench.run_until(lambda: board.text()[before:].endswith("\n"), seconds=10)
    return board.text()[before:-1]


@BOTH
def test_the_counter_draws_its_digit(counter, version):
    board = start(counter, version, "output")
    emulated.answer_after_press(board, board)
    board.press("b")
    board.press("b")
    values, _ = emulated.answer_after_press(board, board)
    assert values == pytest.approx(counter.predict_proba([1, 0, 1, *[0] * 6])[0], abs=1e-4)
    assert [row[2:] for row in board.leds().split(":")] == ["999", "009", "999", "900", "999"]


@BOTH
def test_digits_arrive_over_serial(digits, version):
    port = emulated.EmulatedPort(start(digits, version, "picture"))
    assert usb.ask_for_encoder(port) == digits.encoder
    for image in read_split(MNIST_FOLDER, "test").images[:1]:
        name, confidence = usb.send_picture(port, image)
        assert name == str(digits.predict(image)[0])
        assert confidence == pytest.approx(digits.predict_proba(image).max(), abs=0.02)


@BOTH
def test_a_table_model_answers_rows(version):
    model = models.penguin_model()
    board = start(model, version, "ready")
    rows = [[39.1, "biscoe", 3750], [None, " dream isle", 6000], [60, "Tórgersen", 2000]]
    rows += [[30, "Atlantis", 5000]]
    wanted = model.predict(rows).tolist()
    assert len(set(wanted)) > 1
    lines = [",".join("" if cell is None else str(cell) for cell in row) for row in rows]
    assert [reply(board, line) for line in lines] == [f"answer {name}" for name in wanted]
    assert reply(board, "1,2") == "error a row has 3 cells"
    assert reply(board, "long,Biscoe,1").startswith("error")
    board.type(b"\xff\xfe\n")
    board.bench.run(0.1)
    assert reply(board, lines[0]) == f"answer {wanted[0]}"


@pytest.mark.parametrize("activation", HIDDEN_ACTIVATIONS)
def test_every_activation(activation):
    model = models.table_model((2, 5, 1), activation)
    board = start(model, 1, "ready")
    for row in ([0.5, -2], [900, -4000]):
        said = float(reply(board, ",".join(map(str, row))).removeprefix("answer "))
        assert said == pytest.approx(model.predict([row])[0], rel=1e-3)


@BOTH
def test_a_users_own_program_imports_predict(version):
    model = models.table_model((3, 16, 16, 1), names=["x", "y", "z"])
    own = b"""from model import predict
def ask():
    print("got", predict(1, 2, 3), predict([1, 2, 3]), predict({"z": 3, "y": 2, "x": 1}))
ask()
"""
    got = start(model, version, "got", own_main=own).lines("got")[0]
    assert list(map(float, got.split())) == pytest.approx([model.predict([[1, 2, 3]])[0]] * 3, 1e-3)


@BOTH
def test_the_accelerometer_is_logged_and_then_classified(version):
    logger = emulated.plug_in(Bench(), logger_kit(), [version], ballast=1024)["logger"]
    logger.chip.acceleration = (320, -640, 800)
    *_, reading = itertools.islice(usb.readings(emulated.EmulatedPort(logger)), 4)
    assert sorted(map(abs, reading)) == pytest.approx([320, 640, 800], abs=20)

    model = models.table_model((3, 8, 3), names=["z", "x", "y"])
    board = start(model, version, "sensed")
    board.chip.acceleration = logger.chip.acceleration
    board.bench.run(0.6)
    assert board.lines("sensed")[-1] == model.predict(dict(zip("xyz", reading, strict=True)))[0]


@BOTH
def test_one_board_learns_xor_and_remembers(version):
    board = start(models.switch_model((2, 6, 1), "tanh"), version, "output", learn=True)
    assert "learned" in board.text()
    board.plug_in()
    board.bench.run_until(lambda: board.lines("output"), seconds=3)
    assert "learned" not in board.text()
    values = [emulated.answer_after_press(board, board, button)[0][0] for button in "abab"]
    assert np.round(values).tolist() == [1, 0, 1, 0]


def test_one_board_takes_the_engines_steps(xor):
    settings = models.settings_of(build_kits(xor, "single", learn=True, seed=1)[0].boards["board"])
    board = start(xor, 1, "output", learn=True)
    assert "again" not in board.text()
    steps = int(board.lines("learned")[0].split()[1])
    hidden, output = models.engine_after(xor, settings["HIDDEN"], settings["OUTPUT"], steps)
    np.testing.assert_allclose(board.evaluate("learning.HIDDEN"), hidden, atol=2e-3)
    np.testing.assert_allclose(board.evaluate("learning.OUTPUT"), output, atol=2e-3)


def category_model(count, is_hashed=False):
    texts = [f"tówn number {i}" if is_hashed else f"town number {i}" for i in range(count)]
    column = hashed_column(texts=texts) if is_hashed else CategoryColumn(name="a", categories=texts)
    return models.random_model(TableEncoder(columns=[column]), (8,), ClassDecoder(names=(0, 1)))


def largest(make):
    """The largest model of a family that is not refused."""
    low, high = 2, 400
    while high - low > 1:
        middle = (low + high) // 2
        try:
            build_kits(make(middle), "single")
            low = middle
        except GlassnetError:
            high = middle
    return make(low)


def as_built(model):
    """With its weights rounded, if they have to be."""
    return build_kits(model, "single")[0].model


GROWING = {
    "neurons": lambda n: models.table_model((2, n, 2)),
    "layers": lambda n: models.table_model((2, *[2] * n, 2)),
    "two wide layers": lambda n: models.table_model((2, n, n, 2)),
    "a wide shortcut": lambda n: models.table_model((2, n, n, Add(1, "tanh"), 2)),
    "shortcuts": lambda n: models.table_model((2, *[2, Add(1)] * n, 2), "tanh"),
    "columns": lambda n: models.table_model((n, 4, 2)),
    "columns with long names": lambda n: models.table_model(
        (n, 16, 2), names=[f"worst fractal dimension {i}" for i in range(n)]
    ),
    "classes": lambda n: models.table_model((2, 4, n)),
    "categories": category_model,
    "hashed categories": lambda n: category_model(n, is_hashed=True),
    "columns beside the usual layers": lambda n: models.table_model((n, 128, 64, 10)),
}


@pytest.mark.parametrize("family", GROWING)
def test_the_largest_table_models_that_build_also_run_on_v1(family):
    model = largest(GROWING[family])
    board = start(model, 1, "ready")
    row = [1.03125] * len(model.encoder.columns)
    row = {"categories": ["town number 1"], "hashed categories": ["Tówn number 1"]}.get(family, row)
    wanted = as_built(model).predict([row])[0]
    assert [reply(board, ",".join(map(str, row))) for _ in range(2)] == [f"answer {wanted}"] * 2


def test_the_most_amounts_that_build_also_run_on_v1():
    model = largest(models.amounts_model)
    said = json.loads(reply(start(model, 1, "ready"), "1,2").removeprefix("answer "))
    assert said == pytest.approx(model.predict([[1, 2]])[0], rel=1e-3)


@pytest.mark.parametrize(
    "make",
    [
        lambda n: models.picture_model(n, (2,)),
        lambda n: models.picture_model(2, (n,)),
        lambda n: models.picture_model(28, (n, n, Add(1))),
    ],
)
def test_the_largest_picture_models_that_build_also_run_on_v1(make):
    model = largest(make)
    port = emulated.EmulatedPort(start(model, 1, "picture"))
    pixels = np.eye(model.encoder.height, dtype=np.uint8) * 255
    assert usb.send_picture(port, pixels).name == str(as_built(model).predict(pixels)[0])


def test_the_most_switches_that_build_also_run_on_v1():
    model = largest(lambda n: models.switch_model((n, 4, 15)))
    board = start(model, 1, "output")
    values, _ = emulated.answer_after_press(board, board)
    row = [1] + [0] * (len(model.encoder.names) - 1)
    assert values == pytest.approx(model.predict_proba(row)[0], abs=1e-4)
