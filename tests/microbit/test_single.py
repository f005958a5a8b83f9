"""The whole network on one board, in the simulator."""

import numpy as np
import pytest

from glassnet.data.columns import CategoryColumn
from glassnet.data.pictures.idx import MNIST_FOLDER, read_split
from glassnet.data.targets.decoders import ClassDecoder
from glassnet.data.targets.segments import segments_for
from glassnet.errors import GlassnetError
from glassnet.kinds.tables.encoder import TableEncoder
from glassnet.microbit.building import build_kits
from glassnet.microbit.simulator.player import run_trials
from glassnet.microbit.simulator.room import Room
from tests.export.models import hashed_column, learned_case
from tests.microbit import models


@pytest.fixture
def room():
    with Room() as room:
        yield room


def started(room, model, **options):
    board = room.add(build_kits(model, "single", seed=1, **options)[0])["board"]
    room.clock.run(1000)
    room.check_running()
    return board


def category_model(*categories):
    encoder = TableEncoder(columns=[CategoryColumn(name="kind", categories=categories)])
    return models.random_model(encoder, (4,), ClassDecoder(names=("no", "yes")))


def test_the_counter_draws_every_digit(room, counter):
    board = started(room, counter)
    for count in range(10):
        middles = [3, 9, 19, 23, 17, 7, 13]  # of the segments a to g
        assert [board.display.pixels[dot] // 9 for dot in middles] == segments_for(count)
        for button in "ab":
            board.buttons[button].press()
            room.clock.run(100)


def test_int8_digits_keep_their_accuracy(room, digits):
    board, test = started(room, digits), read_split(MNIST_FOLDER, "test")
    images, labels = test.images[:1000], test.labels[:1000]
    answers = np.argmax([board.modules["network"].run(i.tobytes()) for i in images], axis=1)
    assert len(board.files["weights.bin"]) < 14_000
    assert np.mean(answers == labels) >= np.mean(digits.predict(images) == labels) - 0.005


@pytest.mark.parametrize(
    "model",
    [
        models.penguin_model(),
        models.table_model((4, 8, 1)),
        models.switch_model((3, 4, 2)),
        models.picture_model(5, (8,)),
        category_model("Paris, Texas", "Paris, France"),
        models.table_model((4, 128, 64, 1)),
    ],
    ids=["classes", "number", "switches", "pictures", "commas", "int8"],
)
def test_each_program_answers_as_the_model_does(room, model):
    (report,) = run_trials(room, build_kits(model, "single"), changes=7)
    assert [answer.verdict for answer in report.answers] == ["right"] * 8


@pytest.mark.parametrize("cell", [3, 3.0, " 3", "3.0", True, "TRUE ", "unheard of", None])
def test_cells_are_encoded_as_on_the_computer(room, cell):
    model = category_model("3", "True", "x")
    inputs = started(room, model).modules["model"].encode([cell])
    assert inputs == model.encoder.encode([[cell]])[0].tolist()


@pytest.mark.parametrize("names", [(False, True), (0.5, 1.5), (-1, 7), ("7", "two words")])
def test_classes_keep_their_type(room, names):
    model = models.random_model(category_model("a").encoder, (), ClassDecoder(names=names))
    winner = started(room, model).modules["network"].winner
    assert repr((winner([1, 0]), winner([0, 1]))) == repr(names)


def test_curves_and_letter_case_are_as_on_the_computer(room):
    model, raw = learned_case()
    chords = CategoryColumn(name="chord", categories=("C", "c"))
    encoder = TableEncoder(columns=(*model.encoder.columns, chords))
    board = started(room, models.random_model(encoder, (2,), model.decoder))
    for i, town in enumerate(["évry", "ÉVRY", "Straße", "Paris"] * 3):
        row = {name: cells[i] for name, cells in raw.items()} | {"town": town, "chord": "Cc"[i % 2]}
        np.testing.assert_allclose(
            board.modules["model"].encode(row), encoder.encode(row)[0], atol=2e-3
        )


def test_names_are_hashed_as_on_the_computer(room):
    encoder = TableEncoder(columns=[hashed_column(texts=("Ngozi Okafor", "Seán O'Neil", "Li"))])
    model = models.random_model(encoder, (), ClassDecoder(names=("a", "b")))
    encode = started(room, model).modules["model"].encode
    rows = [[" NGOZI okafor."], ["SEÁN O\u2019NEIL"], ["Sean ONeil"], ["li"], ["Lil"], [None]]
    assert [encode(row) for row in rows] == model.encoder.encode(rows).tolist()


def test_rows_as_people_type_them(room):
    model = models.penguin_model()
    board = started(room, model)
    for line in (b"39, Biscoe ,NA\r", b"39\tBISCOE\t\r\n", b"\n39,biscoe, \n", b"1" * 500 + b"\n"):
        board.type(line)
        room.clock.run(200)
    answer = f"answer {model.predict([[39, 'Biscoe', None]])[0]}"
    assert list(board.printed) == ["ready", *[answer] * 3, "error the row is too long"]


@pytest.mark.parametrize("seed", range(3))
def test_one_board_learns_xor(room, xor, seed):
    (report,) = run_trials(room, build_kits(xor, "single", learn=True, seed=seed))
    assert [round(answer.outputs[0]) for answer in report.answers] == [0, 1, 0, 1]


def test_a_program_that_never_sleeps_does_not_stop_the_clock(room, xor):
    own = b"from microbit import *\nwhile True:\n    if button_a.was_pressed(): display.show('A')\n"
    board = started(room, xor, own_main=own)
    board.buttons["a"].press()
    room.clock.run(20)
    assert board.display.text == "A"


def test_a_crash_names_its_line(room, xor):
    with pytest.raises(GlassnetError, match=r"main.py, line 2: .*ValueError: a row has 2"):
        started(room, xor, own_main=b"from model import predict\npredict(1)\n")
