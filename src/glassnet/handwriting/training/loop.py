"""Training the two networks that read pages, on examples that are invented for each round."""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from time import perf_counter

import numpy as np

from glassnet.data.targets.decoders import SequenceDecoder
from glassnet.engine import AnyLearner, new_learner
from glassnet.handwriting.layout import segmenting
from glassnet.handwriting.reading.alphabet import SYMBOLS, labels_of
from glassnet.handwriting.training.glyphs import Glyphs
from glassnet.handwriting.training.lines import invent_lines
from glassnet.handwriting.training.pages import SIDE, invent_pages
from glassnet.kinds.lines.encoder import LineEncoder
from glassnet.model import Model
from glassnet.model.history import Epoch
from glassnet.model.recipe import Recipe
from glassnet.nn import Conv, Examples, MaxPool, Network, Ragged

ROUNDS, LAYOUT_ROUNDS = 150, 80

_LAYERS = (
    Conv(16, 5, stride=2, padding=2),
    Conv(32, 3, padding=1),
    MaxPool(2),
    Conv(64, 3, padding=1),
    Conv(64, 3, padding=1),
    MaxPool((2, 1)),
    Conv(96, 3, padding=1),
    Conv(160, (4, 3), padding=(0, 1)),  # from here on there is one row, which looks along the line
    Conv(160, (1, 5), padding=(0, 2)),
    Conv(160, (1, 3), padding=(0, 3), dilation=(1, 3)),
)
_SHORT_START = 0.03  # of the rounds have only short lines, in which symbols are easier to place


def saved_rounds(
    glyphs: Glyphs, is_layout: bool, rounds: int | None, seed: int
) -> Iterator[tuple[bytes, float]]:
    """The content of either network's file after each round, and its loss."""
    if is_layout:
        for network, loss in train_layout(glyphs, rounds or LAYOUT_ROUNDS, seed):
            yield segmenting.to_bytes(network), loss
    else:
        for model in train_line_reader(glyphs, lines_recipe(rounds or ROUNDS, seed)):
            yield model.to_bytes(half_precision=True), model.history[-1].loss


def lines_recipe(rounds: int = ROUNDS, seed: int = 0) -> Recipe:
    return Recipe(
        layers=_LAYERS,
        epochs=rounds,
        optimizer="muon",
        batch_size=40,
        learning_rate=0.0016,
        weight_decay=0.05,
        seed=seed,
    )


def train_line_reader(glyphs: Glyphs, recipe: Recipe, lines: int = 2000) -> Iterator[Model]:
    """The model after each round. A round learns that many new lines, and the last round's."""
    encoder, decoder = LineEncoder(), SequenceDecoder(alphabet=SYMBOLS)
    network = recipe.untrained(encoder.shape, decoder, recipe.seed)
    learner = new_learner(network, "ctc", recipe, recipe.engine).learner
    invented, rng = invent_lines(glyphs, recipe.seed), np.random.default_rng(recipe.seed)
    short = (line for line in invented if len(line[1]) <= 4)
    new, history = list(islice(short, lines)), []
    for number in range(recipe.epochs):
        started = perf_counter()
        old, new = (
            new,
            list(islice(short if number < _SHORT_START * recipe.epochs else invented, lines)),
        )
        strips, texts = zip(*old, *new, strict=True)
        labels = Ragged.of(np.array(labels_of(text), np.int32) for text in texts)
        examples = Examples(Ragged.of(strips), labels)
        loss = _learn_round(learner, examples, number, recipe, rng)
        history.append(Epoch(loss=loss, seconds=perf_counter() - started))
        yield Model(encoder, learner.network(), decoder, recipe, tuple(history))


def train_layout(
    glyphs: Glyphs, rounds: int, seed: int, squares: int = 800
) -> Iterator[tuple[Network, float]]:
    """The network and its loss after each round, which learns new squares and recent ones."""
    recipe = Recipe(
        epochs=rounds, optimizer="muon", batch_size=8, learning_rate=0.003, weight_decay=0.03
    )
    network = Network.random((SIDE, SIDE, 2), segmenting.LAYERS, seed)
    learner = new_learner(network, "binary-cross-entropy", recipe, recipe.engine).learner
    invented, rng = invent_pages(glyphs, seed), np.random.default_rng(seed)
    recent = deque(islice(invented, squares), 3 * squares)
    for number in range(rounds):
        recent.extend(islice(invented, squares))
        planes, maps = zip(*recent, strict=True)
        examples = Examples(np.stack(planes), np.stack(maps))
        loss = _learn_round(learner, examples, number, recipe, rng)
        yield learner.network(), loss


def _learn_round(
    learner: AnyLearner, examples: Examples, number: int, recipe: Recipe, rng: np.random.Generator
) -> float:
    batches = -(-len(examples) // recipe.batch_size)
    progress = (number + (np.arange(batches) + 0.5) / batches) / recipe.epochs
    rates = recipe.learning_rate * np.interp(progress, (0, 0.005, 0.4, 1), (0, 1, 0.8, 0))
    return learner.learn(examples, rng.permutation(len(examples)), rates) / len(examples)
