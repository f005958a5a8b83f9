"""The data and recipes that the lessons train on. The page and the printed numbers share them."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.errors import check_choice
from glassnet.kinds.numbers import logic
from glassnet.kinds.numbers.recipes import counter_recipe, xor_recipe
from glassnet.lab.lessons.lesson import EXPERIMENTS
from glassnet.model import Model, shipped
from glassnet.model.recipe import Recipe
from glassnet.nn import Array, Dense, Examples, Network
from glassnet.tasks.catalog import examples_for

RIDES = np.array([[1, 3], [2, 5], [3, 10]], np.float64)  # kilometres, and the fare
BOXES = 5
MARKED_DIGIT = 7

_POOL, _LESSON_DIGITS = 7_000, 1_400
_LEANS_RIGHT = 0.3  # pixels to the right for each pixel up
_STEEPNESS = 24  # turns a sigmoid into a switch


class Experiment(NamedTuple):
    dataset: Dataset
    recipe: Recipe


@cache
def experiment(name: str) -> Experiment:
    check_choice("experiment", name, EXPERIMENTS)
    if name == "xor":
        return Experiment(replace(logic.xor(), name="XOR"), xor_recipe())
    if name in ("counter", "untrained_counter"):
        recipe = replace(counter_recipe(BOXES), layers=(Dense(8, "tanh"),), learning_rate=0.05)
        return Experiment(replace(logic.counter(BOXES), name="counter"), recipe)
    (pool, test), model = _digits(), shipped("parts")
    train = _chosen(name, pool)
    recipe = Recipe(layers=(Dense(16),), epochs=30, batch_size=10, learning_rate=0.005)
    return Experiment(Dataset(model.encoder, model.decoder, train, test, name=name), recipe)


@cache
def test_digits() -> Examples:
    return examples_for(shipped("parts"), "mnist")[0]


@cache
def groups(name: str) -> dict[str, Examples]:
    """The sets of examples that an experiment on digits is scored on."""
    dataset = experiment(name).dataset
    assert dataset.test
    lean = _lean(dataset.test.inputs)
    return {
        "learned": dataset.train,
        "tested": dataset.test,
        "leaning_right": dataset.test.take(np.flatnonzero(lean > _LEANS_RIGHT)),
        "leaning_left": dataset.test.take(np.flatnonzero(lean < 0)),
    }


@cache
def clear_example(digit: int) -> Array:
    """The test digit that most plainly has the parts which most of its kind have, and no others."""
    test, model = test_digits(), shipped("parts")
    digits = test.inputs[test.targets == digit]
    second = model.network.forward(digits)[model.network.weighted[1]]
    levels = second.a[:, : len(model.recipe.parts)]
    clearest: Array = digits[np.square(levels - (levels.mean(axis=0) > 0.6)).sum(axis=1).argmin()]
    return clearest


def percent_right(model: Model, examples: Examples) -> int:
    return round(100 * model.decoder.score(model.outputs(examples.inputs), examples.targets))


def with_mark(digits: Array) -> Array:
    """A white square in the top left corner, where no digit has ink."""
    marked = digits.copy()
    marked[..., 1:6, 1:6, :] = 255
    return marked


def fare_cost(weight: float) -> tuple[float, float]:
    """The cost and its gradient, for a neuron that multiplies a ride's length by that weight."""
    network = Network((1,), (Dense(1, "linear"),), [np.array([[weight]])], [np.zeros(1)])
    # Twice the usual cost is the plain mean of the squared misses, which is easier on paper.
    trace = network.backpropagate(RIDES[:, :1], RIDES[:, 1:], "squared-error", 2 / len(RIDES))
    return 2 * float(trace.costs.mean()), float(trace.gradients[0].w[0, 0])


def wired_model(wiring: Array) -> Model:
    """Three neurons that fire when their total is above 0, as a model that a board can run."""
    weights = _STEEPNESS * wiring[:, :2].T.astype(np.float32)
    # Totals are whole halves, so this puts the sigmoid's rise between 0 and the next one up.
    biases = _STEEPNESS * (wiring[:, 2].astype(np.float32) - 0.25)
    layers = (Dense(2, "sigmoid"), Dense(1, "sigmoid"))
    network = Network((2,), layers, [weights[:, :2], weights[:, 2:]], [biases[:2], biases[2:]])
    data = logic.xor()
    encoder = data.encoder.model_copy(update={"names": ("A", "B")})
    return Model(encoder, network, data.decoder, xor_recipe())


@cache
def _digits() -> tuple[Examples, Examples]:
    """Some to learn from, and others to test on. MNIST's own training set is a long download."""
    order = np.random.default_rng(0).permutation(len(test_digits()))
    return test_digits().take(order[:_POOL]), test_digits().take(order[_POOL:])


def _chosen(name: str, pool: Examples) -> Examples:
    if name == "marked":
        train = pool.take(np.arange(_LESSON_DIGITS))
        sevens = train.targets == MARKED_DIGIT
        train.inputs[sevens] = with_mark(train.inputs[sevens])
        return train
    if name.startswith("digits"):
        each = int(name.removeprefix("digits_")) // 10
        rows = [np.flatnonzero(pool.targets == digit)[:each] for digit in range(10)]
        return pool.take(np.stack(rows, axis=1).ravel())
    is_wanted = (_lean(pool.inputs) > _LEANS_RIGHT) | (name == "leaning_both")
    return pool.take(np.flatnonzero(is_wanted)[:_LESSON_DIGITS])


def _lean(digits: Array) -> Array:
    """The slope of the line that best fits each digit's ink."""
    ink, places = digits[..., 0].astype(np.float32), np.arange(digits.shape[1], dtype=np.float32)
    rows, sideways = ink.sum(axis=2), ink @ places
    down = places - (rows @ places / rows.sum(axis=1))[:, None]
    lean: Array = -(sideways * down).sum(axis=1) / (rows * down**2).sum(axis=1)
    return lean
