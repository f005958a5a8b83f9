import itertools
from dataclasses import replace

import numpy as np
import pytest

import glassnet
from glassnet.kinds.numbers import logic
from glassnet.kinds.numbers.recipes import counter_recipe, xor_recipe

DISPLAYS = (
    "1111110 0110000 1101101 1111001 0110011 1011011 1011111 1110000 1111111 1111011"
    " 1110111 0011111 1001110 0111101 1001111 1000111"
)
SEGMENTS = np.array([list(map(int, display)) for display in DISPLAYS.split()])


def patterns(bits):
    return np.array(list(itertools.product((0, 1), repeat=bits)))


@pytest.mark.parametrize("seed", range(5))
def test_xor(seed):
    model = glassnet.train(logic.xor(), replace(xor_recipe(), seed=seed))
    assert model.network.parameters == 9
    assert model.predict(patterns(2)).ravel().tolist() == [0, 1, 1, 0]


@pytest.mark.parametrize(("boxes", "seed"), [(9, 0), (9, 1), (9, 2), (15, 0)])
def test_the_counter_shows_every_count(boxes, seed):
    model = glassnet.train(logic.counter(boxes), replace(counter_recipe(boxes), seed=seed))
    rows = patterns(boxes)
    np.testing.assert_array_equal(model.predict(rows), SEGMENTS[rows.sum(axis=1)])
    assert boxes > 9 or model.network.shapes == [(9,)] * 5 + [(7,)]


def test_the_register_survives_ten_thousand_presses():
    model = glassnet.train(logic.register())
    steps = np.random.default_rng(0).integers(-1, 2, 10_000)
    outputs = np.array(list(logic.press(model, np.array(["hold", "up", "down"])[steps])))
    np.testing.assert_array_equal(outputs > 0.5, SEGMENTS[steps.cumsum() % 10])


def test_a_stuck_run_starts_again():
    trainer = glassnet.Trainer(logic.xor(), replace(xor_recipe(), epochs=2, restarts=3))
    assert len(list(trainer.run())) == 8
    assert trainer.restarts == 3 and not trainer.solved


def test_patterns_kept_for_validation_do_not_count_as_being_stuck():
    recipe = replace(xor_recipe(), validation=0.25, restarts=0)
    trainer = glassnet.Trainer(logic.xor(), recipe)
    last = list(trainer.run())[-1].finished
    assert trainer.solved and (last.train_score, last.validation_score) == (1, 0)
