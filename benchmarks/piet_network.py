"""The network that reads Piet: how often it is right, how fast it trains, and what helps it.

python -m benchmarks.piet_network accuracy [--model MODEL]
python -m benchmarks.piet_network speed
python -m benchmarks.piet_network questions
"""

import argparse
import math
import random
import statistics
from dataclasses import replace
from pathlib import Path
from time import perf_counter

import numpy as np

from glassnet.kernels.learner import CompiledLearner
from glassnet.kinds.piet.encoder import column_features
from glassnet.nn import Ragged
from glassnet.piet.compiler import compile_brainfuck
from glassnet.piet.neural.dataset import Plan, draw_programs
from glassnet.piet.neural.pairs import DECODER, Pair, make_dataset
from glassnet.piet.neural.programs import TIERS, Lengths, distinct_programs, tier_of
from glassnet.piet.neural.reading import Reader
from glassnet.tasks.recipes.choices import Choices
from glassnet.tasks.recipes.defaults import recipe_for
from glassnet.training.schedules import rate_factors
from glassnet.training.trainer import Trainer
from tests.piet.painting import bf2piet_pairs, spliced

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"
SHIPPED_PLAN = Plan(count=3000, seed=1)  # glassnet's half of what the shipped model learned
LONG = Lengths(96, 120)  # four to five times the longest in training
GOAL = 0.99


def accuracy(model):
    reader, rng = Reader(model), random.Random(2)
    learned = {entry.source for entry in draw_programs(SHIPPED_PLAN)}
    for tier in TIERS:
        unseen = [p for p in distinct_programs(rng, tier, 1200, Lengths()) if p not in learned]
        theirs = bf2piet_pairs(SHARED, f"test/tier{tier}")
        sets = {
            "glassnet": compiled(unseen[:1000]),
            "glassnet, long": compiled(distinct_programs(rng, tier, 200, LONG)),
            "bf2piet.rb": theirs,
            "bf2piet.rb, long": [spliced(theirs, rng, LONG.shortest) for _ in range(200)],
        }
        for name, pairs in sets.items():
            readings = [(reader.read(codels), source) for codels, source in pairs]
            right = sum(reading.brainfuck == source for reading, source in readings)
            familiar = sum(reading.is_familiar for reading, _ in readings)
            print(f"tier {tier}  {name:17} {right:5} of {len(pairs):4} right, {familiar} familiar")


def compiled(programs, marked=False):
    return [(compile_brainfuck(source, marked).codels, source) for source in programs]


def dataset_of(train, test):
    encoded = ([Pair(column_features(c), source) for c, source in half] for half in (train, test))
    return make_dataset(*encoded)


def speed():
    """Both get the same inputs, starting weights and recipe, and are scored after each epoch.

    PyTorch pays more for each batch, so it also gets larger ones.
    """
    dataset = dataset_of(bf2piet_pairs(SHARED, "train"), bf2piet_pairs(SHARED, "test"))
    recipe = recipe_for(dataset)
    runners = [("glassnet", glassnet_scores, recipe.batch_size)]
    runners += [("PyTorch", torch_scores, size) for size in (recipe.batch_size, 16, 32)]
    for scores in (glassnet_scores, torch_scores):
        next(scores(replace(dataset, train=dataset.test), recipe))  # loads and warms up
    medians = []
    for name, scores, size in runners:
        recipes = [replace(recipe, batch_size=size, seed=seed) for seed in range(3)]
        seconds, epochs = zip(*(time_to_goal(scores(dataset, r)) for r in recipes), strict=True)
        medians.append(statistics.median(seconds))
        print(
            f"{name:9} batches of {size:2}: {medians[-1]:5.2f} s to {GOAL:.0%},"
            f" {medians[-1] / medians[0]:.1f}x, in epochs {epochs}"
        )


def time_to_goal(scores):
    started = perf_counter()
    for epoch, score in enumerate(scores, 1):
        if score >= GOAL:
            return perf_counter() - started, epoch
    return math.inf, None


def glassnet_scores(dataset, recipe):
    steps = Trainer(dataset, recipe).run()
    yield from (step.finished.test_score for step in steps if step.finished)


def torch_scores(dataset, recipe):
    import torch
    from torch.nn.utils.rnn import pad_sequence

    net = torch_twin(untrained(dataset, recipe))
    optimizer = torch.optim.Adam(net.parameters(), fused=True)
    strips, tests = (
        [torch.tensor(strip) / 255 for strip in examples.inputs]
        for examples in (dataset.train, dataset.test)
    )
    labels = [torch.tensor(target) for target in dataset.train.targets]
    rng, size = np.random.default_rng(recipe.seed), recipe.batch_size
    for epoch in range(recipe.epochs):
        batches = rng.permutation(len(strips)).reshape(-1, size)
        progress = (epoch + np.arange(len(batches)) / len(batches)) / recipe.epochs
        for rows, factor in zip(batches, rate_factors(recipe.schedule, progress), strict=True):
            x, y = [strips[row] for row in rows], [labels[row] for row in rows]
            odds = net(pad_sequence(x).permute(1, 2, 0)).permute(2, 0, 1).log_softmax(2)
            lengths = [*map(len, x)], [*map(len, y)]
            cost = torch.nn.functional.ctc_loss(odds, torch.cat(y), *lengths, reduction="sum")
            optimizer.param_groups[0]["lr"] = recipe.learning_rate * float(factor)
            optimizer.zero_grad()
            (cost / size).backward()
            optimizer.step()
        with torch.no_grad():
            sums = net(pad_sequence(tests).permute(1, 2, 0)).numpy()
        outputs = Ragged.of(z.T[: len(x)] for z, x in zip(sums, tests, strict=True))
        yield DECODER.score(outputs, dataset.test.targets)


def torch_twin(network):
    import torch

    modules = []
    for layer, weights, biases in zip(network.layers, network.weights, network.biases, strict=True):
        _, taps, channels, filters = weights.shape
        gap = layer.window().dilation[1]
        conv = torch.nn.Conv1d(channels, filters, taps, padding="same", dilation=gap)
        conv.weight.data = torch.tensor(weights[0].T.copy())
        conv.bias.data = torch.tensor(biases)
        modules += [conv, torch.nn.ReLU()]
    return torch.nn.Sequential(*modules[:-1])


def untrained(dataset, recipe):
    shape = dataset.encoder.shape
    return recipe.untrained(shape, DECODER, recipe.seed)


def questions(seeds=15):
    """Each run has the same number of updates, and is scored on all tiers, in its own style."""
    entries = draw_programs(Plan(count=3000, seed=3))
    train, test = ([e.source for e in entries if e.split == split] for split in ("train", "test"))
    tiers = np.array([tier_of(source) for source in train])
    plain, marked = (dataset_of(compiled(train, m), compiled(test, m)) for m in (False, True))
    for name, dataset, first in [
        ("unmarked", plain, 0),
        ("marked", marked, 0),
        ("unmarked, tier 1 first", plain, 100),
    ]:
        runs = [updates_to_goal(dataset, tiers, first, seed) for seed in range(seeds)]
        print(f"{name:23} median {statistics.median(runs):g} updates to {GOAL:.0%}: {sorted(runs)}")


def updates_to_goal(dataset, tiers, simple_updates, seed, scored_every=10):
    """The first `simple_updates` batches are all of tier 1. The rest are of all tiers."""
    recipe, rng = recipe_for(dataset, Choices(seed=seed)), np.random.default_rng(seed)
    size = recipe.batch_size
    simple = rng.permutation(np.flatnonzero(tiers == 1))[: simple_updates * size]
    order = np.concatenate([simple, *(rng.permutation(len(tiers)) for _ in range(recipe.epochs))])
    total = recipe.epochs * len(tiers) // size
    rates = recipe.learning_rate * rate_factors(recipe.schedule, np.arange(total) / total)
    learner = CompiledLearner(untrained(dataset, recipe), "ctc", recipe)
    for end in range(scored_every, total + 1, scored_every):
        start = end - scored_every
        learner.learn(dataset.train, order[start * size : end * size], rates[start:end])
        if DECODER.score(learner.outputs(dataset.test), dataset.test.targets) >= GOAL:
            return end
    return math.inf


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["accuracy", "speed", "questions"])
    parser.add_argument("--model", type=Path, help="for accuracy: not the shipped model")
    arguments = parser.parse_args()
    if arguments.what == "accuracy":
        accuracy(arguments.model)
    else:
        {"speed": speed, "questions": questions}[arguments.what]()
