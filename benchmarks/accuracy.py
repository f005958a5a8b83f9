"""What the built-in recipes reach, seed after seed."""

import statistics
from dataclasses import replace

import numpy as np

from glassnet import Trainer, train
from glassnet.data.targets.segments import segments_for
from glassnet.kinds.numbers.logic import press
from glassnet.tasks.catalog import read_data
from glassnet.tasks.recipes.choices import Choices
from glassnet.tasks.recipes.defaults import recipe_for

PRESSES = 10_000


def digits(name, choices):
    data = read_data("mnist")
    models = (train(data, replace(recipe_for(data, choices), seed=seed)) for seed in range(5))
    scores = [model.evaluation.score for model in models]
    listed = " ".join(f"{score:.2%}" for score in scores)
    print(f"{name}: median {statistics.median(scores):.2%} of seeds 0 to 4 ({listed})")


def truth_table(name):
    solved = at_once = survived = 0
    for seed in range(20):
        data = read_data(name)
        trainer = Trainer(data, recipe_for(data, Choices(seed=seed)))
        trainer.finish()
        solved += trainer.history[-1].train_score == 1
        at_once += not trainer.restarts
        survived += name == "register" and survives(trainer.model(), seed)
    presses = f", {survived} right after each of {PRESSES:,} presses" if name == "register" else ""
    print(f"{name}: {solved} of 20 seeds solved, {at_once} with no restart{presses}")


def survives(model, seed):
    steps = np.random.default_rng(seed).integers(-1, 2, PRESSES)
    outputs = np.array(list(press(model, np.array(["hold", "up", "down"])[steps])))
    return np.array_equal(outputs > 0.5, [segments_for(digit) for digit in steps.cumsum() % 10])


if __name__ == "__main__":
    digits("784-16-16-10", Choices())
    digits("784-128-10", Choices(layers=(128,), activation="relu"))
    for name in ("xor", "counter", "register"):
        truth_table(name)
